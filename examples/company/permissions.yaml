# Who may read each directory of files/, in the keywords of set_folder. A directory inherits from
# its parent, unless it is given allowed_users, allowed_groups or inherits_access here.
directories:
  .:
    allowed_groups: [staff]
  engineering:
    allowed_groups: [engineering, contractors]
  hr:
    allowed_groups: [hr]
  hr/pay:  # only for those in payroll who may also read hr
    allowed_groups: [payroll]
    requires_access: [hr]
  finance:
    allowed_groups: [finance]
  finance/2026:
    inherits_access: [finance, audit]

# Permissions that have a name and no directory.
shares:
  audit:
    allowed_users: [eve@auditors.example]
    readable_until: 2035-03-31
