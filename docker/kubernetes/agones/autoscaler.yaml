apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: kakomi
spec:
  fleetName: kakomi
  policy:
    type: Buffer
    # Empty servers, for new players and for the matches of one that drains.
    buffer: {bufferSize: 2, minReplicas: 2, maxReplicas: 20}
  sync:
    type: FixedInterval
    fixedInterval: {seconds: 10}
