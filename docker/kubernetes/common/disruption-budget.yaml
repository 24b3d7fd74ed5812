# A server that is evicted needs peers that stay, to take its matches.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kakomi
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: kakomi}
