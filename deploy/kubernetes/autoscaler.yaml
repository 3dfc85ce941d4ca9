# Keeps two servers ready beyond those in use.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: carom
spec:
  fleetName: carom
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 50
