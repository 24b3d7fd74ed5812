# An address for each replica, to which DNS must lead from kakomi-N.PUBLIC_DOMAIN. A server that is
# full or draining is not ready, but its players must still reach it to resume their seats.
---
apiVersion: v1
kind: Service
metadata:
  name: kakomi-0
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: kakomi-0}
  ports:
    - {name: game, port: 7777}
    - {name: http, port: 8081}
---
apiVersion: v1
kind: Service
metadata:
  name: kakomi-1
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: kakomi-1}
  ports:
    - {name: game, port: 7777}
    - {name: http, port: 8081}
---
apiVersion: v1
kind: Service
metadata:
  name: kakomi-2
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  publishNotReadyAddresses: true
  selector: {statefulset.kubernetes.io/pod-name: kakomi-2}
  ports:
    - {name: game, port: 7777}
    - {name: http, port: 8081}
