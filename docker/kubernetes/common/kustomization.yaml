# What the StatefulSet and the Agones Fleet share.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../redis
  - disruption-budget.yaml
  - entry.yaml
  - network-policy.yaml
configMapGenerator:
  - name: kakomi
    literals:
      # Agones' sidecar takes 8080 in every pod.
      - KAKOMI_HTTP=0.0.0.0:8081
      - KAKOMI_FLEET_SECRET_FILE=/run/fleet/secret
      # Keep this below terminationGracePeriodSeconds.
      - KAKOMI_DRAIN_SECONDS=30
      # With no CPU limit, which would make ticks late, the default is all of the node's CPUs.
      - KAKOMI_THREADS=2
      # Keep this well below the size of the data volume.
      - KAKOMI_KEEP_REPLAYS_MB=2048
      - KAKOMI_LOG_FORMAT=json
