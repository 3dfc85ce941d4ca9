# Server a has every fault and server b has none: promtool test rules alerts.test.yaml
rule_files:
  - alerts.yaml
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="carom",instance="a"}', values: 0x20 }
      - { series: 'up{job="carom",instance="b"}', values: 1x20 }
      - { series: 'carom_tick_overruns_total{instance="a"}', values: 0+120x20 }
      - { series: 'carom_tick_overruns_total{instance="b"}', values: 0+1x20 }
      - { series: 'carom_kernel_drops_total{instance="a"}', values: 0+120x20 }
      - { series: 'carom_kernel_drops_total{instance="b"}', values: 0+0x20 }
      - { series: 'carom_move_age_seconds_bucket{instance="a",le="0.3"}', values: 0+50x20 }
      - { series: 'carom_move_age_seconds_bucket{instance="a",le="0.6"}', values: 0+100x20 }
      - { series: 'carom_move_age_seconds_bucket{instance="a",le="+Inf"}', values: 0+100x20 }
      - { series: 'carom_move_age_seconds_bucket{instance="b",le="0.3"}', values: 0+100x20 }
      - { series: 'carom_move_age_seconds_bucket{instance="b",le="0.6"}', values: 0+100x20 }
      - { series: 'carom_move_age_seconds_bucket{instance="b",le="+Inf"}', values: 0+100x20 }
      - { series: 'carom_packets_lost_total{instance="a"}', values: 0+100x20 }
      - { series: 'carom_packets_lost_total{instance="b"}', values: 0+10x20 }
      - { series: 'carom_packets_sent_total{instance="a"}', values: 0+1000x20 }
      - { series: 'carom_packets_sent_total{instance="b"}', values: 0+1000x20 }
      - { series: 'carom_resyncs_total{instance="a"}', values: 0+60x20 }
      - { series: 'carom_resyncs_total{instance="b"}', values: 0+1x20 }
      - { series: 'carom_room_panics_total{instance="a"}', values: 0+1x20 }
      - { series: 'carom_room_panics_total{instance="b"}', values: 0+0x20 }
      - { series: 'carom_recordings_failed_total{instance="a"}', values: 0+1x20 }
      - { series: 'carom_recordings_failed_total{instance="b"}', values: 0+0x20 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="CaromDown",instance="a"}', value: 1 }
          - { labels: '{alertname="CaromTicksSkipped",instance="a"}', value: 1 }
          - { labels: '{alertname="CaromKernelDrops",instance="a"}', value: 1 }
          - { labels: '{alertname="CaromMovesWait",instance="a"}', value: 1 }
          - { labels: '{alertname="CaromPacketLoss",instance="a"}', value: 1 }
          - { labels: '{alertname="CaromResyncs",instance="a"}', value: 1 }
          - { labels: '{alertname="CaromRoomPanicked",instance="a"}', value: 1 }
          - { labels: '{alertname="CaromRecordingFailed",instance="a"}', value: 1 }
