interactions:
- request:
    body: '{"query":"data[\"ntk\"][\"undefined\"][chunk_id]","input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}}},"unknowns":["input.chunks"]}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '161'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{}}

        '
    headers:
      content-length:
      - '14'
      content-type:
      - application/json
      date:
      - Mon, 04 Jan 2027 18:41:49 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"data[\"ntk\"][\"undefined\"][chunk_id]","input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}}},"unknowns":["input.chunks"]}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '152'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{}}

        '
    headers:
      content-length:
      - '14'
      content-type:
      - application/json
      date:
      - Mon, 04 Jan 2027 18:41:49 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
version: 1
