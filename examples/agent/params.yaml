model: none
prompt: none
seed: 42
repeats: 8
tracks:
  offline: {target: "python:app.agent:answer", code: app}
live:
  model:
    target: openai:http://127.0.0.1:8000/v1
    code: app/shop.py
    model: your-model
    prompt: prompts/shop.txt
    environment: python:app.shop:Shop
    max_steps: 8
    tools:
      - name: find_orders
        description: The orders whose owner has this name.
        parameters: {type: object, properties: {name: {type: string}}, required: [name]}
      - name: set_delivery
        description: Replace an order's delivery. What is left out goes back to its default.
        parameters:
          type: object
          properties: {order: {type: string}, address: {type: string}, day: {type: string}}
          required: [order]
      - name: cancel
        description: Cancel an order.
        parameters: {type: object, properties: {order: {type: string}}, required: [order]}
