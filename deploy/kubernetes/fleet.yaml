# First: kubectl create secret generic carom-token-keys --from-file=keys.json
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: carom
spec:
  replicas: 2
  scheduling: Packed
  # A rolling update ends only if the old servers get no new rooms. allocation.yaml avoids this label.
  allocationOverflow:
    labels:
      carom/outdated: "true"
  template:
    metadata:
      labels:
        carom/outdated: "false"
    spec:
      # The server drains on SIGTERM, so a node may be emptied.
      eviction:
        safe: Always
      ports:
        - name: quic
          portPolicy: Dynamic
          containerPort: 4747
          protocol: UDP
      health:
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      # The server keeps the counts. Its limit on connections, below, leaves room for backends.
      counters:
        rooms:
          count: 0
          capacity: 50
        players:
          count: 0
          capacity: 200
      template:
        metadata:
          labels:
            app.kubernetes.io/name: carom
        spec:
          # Longer than CAROM_DRAIN_SECONDS.
          terminationGracePeriodSeconds: 315
          containers:
            - name: carom
              image: carom-server:0.1.0
              env:
                - name: CAROM_AGONES
                  value: "true"
                - name: CAROM_TOKEN_KEYS
                  value: /etc/carom/keys.json
                - name: CAROM_LEVELS
                  value: /usr/share/carom/levels
                - name: CAROM_ORIGINS
                  value: https://game.example
                - name: CAROM_DRAIN_SECONDS
                  value: "300"
                - name: CAROM_LIMITS__MAX_ROOMS
                  value: "50"
                - name: CAROM_LIMITS__MAX_CONNECTIONS
                  value: "250"
              ports:
                - name: http
                  containerPort: 4747
                  protocol: TCP
              resources:
                # No CPU limit: throttling would make ticks late.
                requests:
                  cpu: "1"
                  memory: 256Mi
                limits:
                  memory: 512Mi
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: token-keys
                  mountPath: /etc/carom
                  readOnly: true
          volumes:
            - name: token-keys
              secret:
                secretName: carom-token-keys
