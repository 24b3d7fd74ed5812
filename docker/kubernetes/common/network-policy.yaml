apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kakomi
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: kakomi}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 7777}, {port: 8081}]
    # Hand-overs.
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: kakomi}
      ports: [{port: 7778}]
    # Metrics. Probes come from the pod's own node, which no policy shuts out.
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: 9464}]
