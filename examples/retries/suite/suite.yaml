name: factors
version: 1.0.0
description: The least prime factor of each of the first 200 odd composite numbers above 1,000.
