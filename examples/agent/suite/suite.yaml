name: shop
version: 1.0.0
description: Conversations in which a customer changes or cancels an order.
metrics: [pass, pass^2, pass^4, kept]
