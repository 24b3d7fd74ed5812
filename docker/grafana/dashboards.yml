apiVersion: 1
providers:
  - name: Kakomi
    type: file
    options:
      path: /etc/grafana/dashboards
