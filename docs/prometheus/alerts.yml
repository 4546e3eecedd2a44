# Alert rules for the metrics in ../service.md. Several service instances report the same group, hence "by (group)".
groups:
  - name: leasehold
    rules:
      - alert: LeaseholdServiceDown
        expr: absent(leasehold_zookeeper_up)
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: No Leasehold service is being scraped, so the alerts on groups are blind. Agents work on without it.

      - alert: LeaseholdZooKeeperUnreachable
        expr: max(leasehold_zookeeper_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No service instance reaches ZooKeeper. If the agents cannot either, all work has stopped.

      # Only instances that are in touch with ZooKeeper count in the rules on groups: the others repeat old values.
      # Leave groups that scale to no agents out of this one, with {group!~"NAME|NAME"} after the first metric.
      - alert: LeaseholdPartitionsUnowned
        expr: min by (group) (leasehold_group_unowned_partitions and on (instance) leasehold_zookeeper_up == 1) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} partitions of {{ $labels.group }} have no owner."

      - alert: LeaseholdPartitionsStalled
        expr: min by (group) (leasehold_group_stalled_partitions and on (instance) leasehold_zookeeper_up == 1) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The work on {{ $value }} partitions of {{ $labels.group }} cannot go on."

      - alert: LeaseholdGroupUnsettled
        expr: min by (group) (sum without (state) (leasehold_group_state{state=~"DEGRADED|REBALANCING"}) and on (instance) leasehold_zookeeper_up == 1) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.group }} has been degraded or rebalancing for 15 minutes."

      - alert: LeaseholdGroupBehind
        expr: min by (group) (leasehold_group_lag_seconds and on (instance) leasehold_zookeeper_up == 1) > 300
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The oldest waiting event of {{ $labels.group }} is {{ $value | humanizeDuration }} old."

      - alert: LeaseholdGroupChurning
        expr: min by (group) (increase(leasehold_group_plans_total[10m]) and on (instance) leasehold_zookeeper_up == 1) > 60
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: "The plan of {{ $labels.group }} keeps changing; an agent may be restarting in a loop."

      # From the agents' own metrics, if the application exposes them.
      - alert: LeaseholdAgentLosingLeases
        expr: increase(leasehold_agent_leases_lost_total[10m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.agent }} keeps losing leases of {{ $labels.group }}; look for pauses and slow handoffs."
