rule_files: [alerts.yml]
tests:
  - name: an instance that is cut off neither raises an alert nor hides one
    interval: 1m
    input_series:
      - {series: 'leasehold_zookeeper_up{instance="current"}', values: 1x10}
      - {series: 'leasehold_zookeeper_up{instance="stale"}', values: 0x10}
      - {series: 'leasehold_group_unowned_partitions{instance="current",group="orders"}', values: 0 0 3x8}
      - {series: 'leasehold_group_unowned_partitions{instance="stale",group="orders"}', values: 0x10}
      - {series: 'leasehold_group_unowned_partitions{instance="current",group="mended"}', values: 0x10}
      - {series: 'leasehold_group_unowned_partitions{instance="stale",group="mended"}', values: 5x10}
    alert_rule_test:
      - {eval_time: 3m, alertname: LeaseholdPartitionsUnowned, exp_alerts: []}
      - {eval_time: 5m, alertname: LeaseholdZooKeeperUnreachable, exp_alerts: []}
      - eval_time: 5m
        alertname: LeaseholdPartitionsUnowned
        exp_alerts:
          - exp_labels: {group: orders, severity: critical}
            exp_annotations: {summary: 3 partitions of orders have no owner.}
