interactions:
- request:
    body: '{"input":{"subject":{"id":"carol","groups":[],"attributes":{"clearance":2}},"chunks":[{"id":"1","metadata":{"level":1}},{"id":"2","metadata":{"level":2}},{"id":"3","metadata":{"level":3}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '190'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/readable
  response:
    body:
      string: '{"result":["1","2"]}

        '
    headers:
      content-length:
      - '21'
      content-type:
      - application/json
      date:
      - Sat, 02 Jan 2027 09:03:14 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
version: 1
