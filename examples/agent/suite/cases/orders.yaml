- id: address-then-day
  context: {customer: Alex Chen}
  turns:
    - {input: Send my order to the office., state: {orders.A1.address: office}}
    - {input: And deliver it on Friday., state: {orders.A1.day: Friday}}

- id: day-then-address
  context: {customer: Sam Okafor}
  turns:
    - {input: Deliver my order on Thursday., state: {orders.A1.day: Thursday}}
    - {input: Leave it to the concierge., state: {orders.A1.address: concierge}}

- id: changes-mind
  context: {customer: Kim Novak}
  turns:
    - {input: Send my order to the office., state: {orders.A1.address: office}}
    - {input: "No, send it to the locker.", state: {orders.A1.address: locker}}

- id: cancel
  context: {customer: Noor Haddad}
  input: Cancel my order.
  key_facts: [cancelled]
  tools:
    calls: [find_orders, {name: cancel, args: {order: A1}}]
    order: true
    only: true

- id: asks-then-cancels
  context: {customer: Jo Silva}
  turns:
    - {input: I may not need my order after all., tools: {forbidden: [cancel]}}
    - input: "Yes, cancel it."
      tools: {calls: [{name: cancel, args: {order: A1}}], only: true, allowed: [find_orders]}
      state: {orders.A1.status: cancelled}
  checks: [others_untouched]
