# Kustomize adds a hash to the ConfigMap's name, and does not know where a Fleet refers to it.
nameReference:
  - kind: ConfigMap
    fieldSpecs:
      - kind: Fleet
        path: spec/template/spec/template/spec/containers/envFrom/configMapRef/name
