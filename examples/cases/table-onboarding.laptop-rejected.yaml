# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: table-onboarding
run: run_1rrf06jmfs17b6b83320da668a
number: 4
facts:
  publicUrl: http://127.0.0.1:4930
  owner: admin@example.com
  startedBy: admin@example.com
trigger:
  fields:
    name: Second
    first_day: 2027-01-31
    manager: manager@example.com
steps:
  - step: equipment
    at: 2027-01-01T06:16:33.286Z
    question:
      title: Equipment and training for Second
      to:
        - "{{ manager | default: run.owner }}"
      timeoutSeconds: 604800
      outcome:
        status: answered
        by: manager@example.com
        unverified: true
        fields:
          model: large
          course: sales
        external: true
  - step: prepare
    at: 2027-01-01T06:16:36.739Z
    status: rejected
  - step: laptop
    branch: laptop
    at: 2027-01-01T06:16:36.770Z
    status: rejected
    calls:
      - tool: records.add
        write: true
        input:
          table: laptops
          values:
            name: Second
            model: large
            due: 2027-01-31
        approval:
          decision:
            status: rejected
            by: admin@example.com
            comment: Too dear
  - step: training
    branch: training
    at: 2027-01-01T06:16:36.771Z
    calls:
      - tool: records.add
        write: true
        input:
          table: trainings
          values:
            name: Second
            course: sales
        result:
          id: row_1rrf06rvw4c27172eda200b48c
          values:
            name: Second
            course: sales
          created: true
        origins:
          - trigger
          - answer
end:
  at: 2027-01-01T06:16:39.461Z
  status: rejected
  reason: "Rejected by admin@example.com: Too dear"
  fields:
    course: sales
    model: large
  undo:
    starts: by itself
    calls:
      - step: training
        tool: records.delete
        asks: false
        input:
          table: trainings
          id: row_1rrf06rvw4c27172eda200b48c
