# Finds a server for a new room of ten players: kubectl create --filename allocation.yaml --output json
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  selectors:
    # One that is in use and has space. Counts lag behind allocations, so ask for more than the room needs.
    - matchLabels:
        agones.dev/fleet: carom
        agones.dev/sdk-draining: "false"
        carom/outdated: "false"
      gameServerState: Allocated
      counters:
        rooms:
          minAvailable: 5
        players:
          minAvailable: 30
    # Or else a fresh one.
    - matchLabels:
        agones.dev/fleet: carom
        agones.dev/sdk-draining: "false"
      gameServerState: Ready
  # The next allocation must see this room, which the server has yet to hear of.
  counters:
    rooms:
      action: Increment
      amount: 1
