# docker compose up                        the server, with bots, on http://localhost:8080
# docker compose --profile load up         and 200 players for ten minutes
# docker compose --profile monitoring up   and Grafana on :3000, Prometheus on :9090

name: kakomi

x-locked-down: &locked-down
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "5"}

x-kakomi: &kakomi
  <<: *locked-down
  build:
    context: .
    dockerfile: docker/Dockerfile
  ulimits:
    nofile: {soft: 65536, hard: 65536}

services:
  server:
    <<: *kakomi
    environment:
      KAKOMI_BOTS: ${KAKOMI_BOTS:-6}
      KAKOMI_RULES: ${KAKOMI_RULES:-loop}
      KAKOMI_DRAIN_SECONDS: 30
      KAKOMI_EXEMPT_NETWORK: 127.0.0.0/8,${LOAD_SUBNET:-10.213.77.0/24}
    ports:
      - ${GAME_PORT:-7777}:7777
      - ${HTTP_PORT:-8080}:8080
    networks: [default, load]
    volumes:
      - data:/var/lib/kakomi
    restart: unless-stopped
    # Keep this above KAKOMI_DRAIN_SECONDS.
    stop_grace_period: 45s

  load:
    <<: *kakomi
    profiles: [load]
    entrypoint: [kakomi-sim, load, --server, "server:7777"]
    command: [--players, "${LOAD_PLAYERS:-200}", --seconds, "${LOAD_SECONDS:-600}"]
    networks: [load]
    healthcheck: {disable: true}
    depends_on:
      server: {condition: service_healthy}

  prometheus:
    <<: *locked-down
    profiles: [monitoring]
    image: docker.io/prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./docker/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    <<: *locked-down
    profiles: [monitoring]
    image: docker.io/grafana/grafana:12.1.0
    environment:
      # No accounts: whoever reaches the port may look, and nobody may change anything.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/kakomi.json
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./docker/grafana/datasources.yml:/etc/grafana/provisioning/datasources/kakomi.yml:ro
      - ./docker/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/kakomi.yml:ro
      - ./docker/grafana/kakomi.json:/etc/grafana/dashboards/kakomi.json:ro
      - grafana:/var/lib/grafana
    tmpfs: [/tmp]
    depends_on: [prometheus]
    restart: unless-stopped

networks:
  # Players can seem to come from the default network's gateway, so that one must not be exempt
  # from the limits per address. Published ports never lead to an internal network.
  load:
    internal: true
    ipam:
      config:
        - subnet: ${LOAD_SUBNET:-10.213.77.0/24}

volumes:
  data:
  grafana:
  prometheus:
