# A case for "stellwerk test". It holds the business data of a real run: its input, what it read and wrote,
# and who decided. It holds no credential of Stellwerk's. Read it before you share it.
format: 1
workflow: table-onboarding
run: run_1rrf04g85w777148e4060feb42
number: 3
facts:
  publicUrl: http://127.0.0.1:4930
  owner: admin@example.com
  startedBy: admin@example.com
trigger:
  fields:
    name: New Colleague
    first_day: 2027-01-31
    manager: manager@example.com
steps:
  - step: equipment
    at: 2027-01-01T06:15:58.109Z
    question:
      title: Equipment and training for New Colleague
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
    at: 2027-01-01T06:16:21.131Z
  - step: laptop
    branch: laptop
    at: 2027-01-01T06:16:21.197Z
    calls:
      - tool: records.add
        write: true
        input:
          table: laptops
          values:
            name: New Colleague
            model: large
            due: 2027-01-31
        approval:
          decision:
            status: approved
            by: admin@example.com
            comment: ""
            edits: {}
        result:
          id: row_1rrf063olgbcfb263af792e3fc
          values:
            name: New Colleague
            model: large
            due: 2027-01-31
          created: true
        origins:
          - trigger
          - answer
  - step: training
    branch: training
    at: 2027-01-01T06:16:21.197Z
    calls:
      - tool: records.add
        write: true
        input:
          table: trainings
          values:
            name: New Colleague
            course: sales
        result:
          id: row_1rrf05uck8232bada814f50550
          values:
            name: New Colleague
            course: sales
          created: true
        origins:
          - trigger
          - answer
  - step: register
    at: 2027-01-01T06:16:26.015Z
    calls:
      - tool: records.add
        write: true
        input:
          table: employees
          values:
            name: New Colleague
            first_day: 2027-01-31
          unique:
            - name
        result:
          id: row_1rrf06489s232b70714c7b267b
          values:
            name: New Colleague
            first_day: 2027-01-31
          created: true
        origins:
          - trigger
  - step: check
    at: 2027-01-01T06:16:26.149Z
  - step: done
    at: 2027-01-01T06:16:26.219Z
end:
  at: 2027-01-01T06:16:26.285Z
  status: completed
  output: All is ready for New Colleague on Jan 31, 2027.
  fields:
    course: sales
    is_new: true
    model: large
