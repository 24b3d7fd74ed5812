apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: kakomi
# No replicas: the autoscaler sets them, and each apply would undo that.
spec:
  # Packed servers would share one node, and have nobody to hand matches to when it goes.
  scheduling: Distributed
  # An update leaves servers with players running. This marks them, to be deleted and so drained.
  allocationOverflow:
    labels: {kakomi/outdated: "true"}
  template:
    spec:
      # The server looks these two names up to advertise itself.
      ports:
        - {name: game, portPolicy: Dynamic, containerPort: 7777, protocol: TCP}
        - {name: http, portPolicy: Dynamic, containerPort: 8081, protocol: TCP}
      # Lenient, since an unhealthy server is deleted.
      health: {initialDelaySeconds: 10, periodSeconds: 5, failureThreshold: 4}
      # SIGTERM hands the matches over, so nodes may be upgraded and removed.
      eviction: {safe: Always}
      template:
        metadata:
          labels: {app.kubernetes.io/name: kakomi}
        # No service account and no liveness probe: Agones adds its own only where there is none,
        # and then hides the account's token from the server.
        spec:
          # Links are variables named KAKOMI_*, like the server's settings.
          enableServiceLinks: false
          terminationGracePeriodSeconds: 45
          securityContext:
            seccompProfile: {type: RuntimeDefault}
          topologySpreadConstraints:
            - topologyKey: kubernetes.io/hostname
              maxSkew: 1
              whenUnsatisfiable: ScheduleAnyway
              labelSelector:
                matchLabels: {app.kubernetes.io/name: kakomi}
          containers:
            - name: server
              image: kakomi
              envFrom:
                - configMapRef: {name: kakomi}
              env:
                - name: POD_IP
                  valueFrom:
                    fieldRef: {fieldPath: status.podIP}
                - name: REDIS_PASSWORD
                  valueFrom:
                    secretKeyRef: {name: kakomi, key: redis-password}
                - {name: KAKOMI_FLEET_LISTEN, value: "$(POD_IP):7778"}
                - {name: KAKOMI_REDIS, value: "redis://:$(REDIS_PASSWORD)@kakomi-redis"}
              ports:
                - {name: fleet, containerPort: 7778}
                - {name: metrics, containerPort: 9464}
              # For the entry Service. The node's ports lead here whether it is ready or not.
              readinessProbe:
                httpGet: {path: /readyz, port: metrics}
                periodSeconds: 2
                timeoutSeconds: 2
              resources:
                requests: {cpu: "1", memory: 512Mi}
                limits: {memory: 1Gi}
              securityContext:
                runAsNonRoot: true
                runAsUser: 10001
                runAsGroup: 10001
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: data, mountPath: /var/lib/kakomi}
                - {name: fleet-secret, mountPath: /run/fleet, readOnly: true}
          volumes:
            - name: data
              emptyDir: {sizeLimit: 8Gi}
            - name: fleet-secret
              secret:
                secretName: kakomi
                items: [{key: fleet-secret, path: secret}]
