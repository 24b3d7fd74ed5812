# Where players start. Any ready server answers, and redirects them to the one with their match.
apiVersion: v1
kind: Service
metadata:
  name: kakomi
spec:
  type: LoadBalancer
  # Keeps the players' own addresses, for the limits per address.
  externalTrafficPolicy: Local
  selector: {app.kubernetes.io/name: kakomi}
  ports:
    - {name: game, port: 7777}
    - {name: http, port: 80, targetPort: 8081}
