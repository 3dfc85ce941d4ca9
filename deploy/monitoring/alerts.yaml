groups:
  - name: carom
    rules:
      - alert: CaromDown
        expr: up{job="carom"} == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} does not answer, or refuses the token"
      - alert: CaromTicksSkipped
        expr: rate(carom_tick_overruns_total[5m]) > 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} skips ticks: a room is too heavy, or the machine too busy"
      - alert: CaromKernelDrops
        expr: rate(carom_kernel_drops_total[5m]) > 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} loses datagrams in the kernel: raise net.core.rmem_max, or shed load"
      - alert: CaromMovesWait
        expr: histogram_quantile(0.99, rate(carom_move_age_seconds_bucket[5m])) > 0.3
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} keeps moves waiting for over 300 ms"
      - alert: CaromPacketLoss
        expr: rate(carom_packets_lost_total[5m]) / rate(carom_packets_sent_total[5m]) > 0.05
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} loses over 5% of the packets that it sends"
      - alert: CaromResyncs
        expr: rate(carom_resyncs_total[5m]) > 0.5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has many clients that fall behind"
      - alert: CaromRoomPanicked
        expr: increase(carom_room_panics_total[15m]) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} lost a room to a bug; its log says where"
      - alert: CaromRecordingFailed
        expr: increase(carom_recordings_failed_total[15m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} gave up a recording: the disk is full or slow"
