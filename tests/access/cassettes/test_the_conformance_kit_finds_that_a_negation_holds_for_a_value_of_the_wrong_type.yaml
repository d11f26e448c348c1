interactions:
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"]}},{"id":"chunk-1","metadata":{"teams":["b","c"],"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '206'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_team
  response:
    body:
      string: '{"result":["chunk-0"]}

        '
    headers:
      content-length:
      - '23'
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
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '139'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_team
  response:
    body:
      string: '{"result":["chunk-0"]}

        '
    headers:
      content-length:
      - '23'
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
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '162'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_team
  response:
    body:
      string: '{"result":[]}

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
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"unlabelled","metadata":{}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '129'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_team
  response:
    body:
      string: '{"result":[]}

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
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":null,"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '157'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_team
  response:
    body:
      string: '{"result":[]}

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
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":null,"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '157'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_team
  response:
    body:
      string: '{"result":[]}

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
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":{"unexpected":null},"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '172'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_team
  response:
    body:
      string: '{"result":[]}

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
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":[null],"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '159'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_team
  response:
    body:
      string: '{"result":[]}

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
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":[["nested"]],"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '165'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_team
  response:
    body:
      string: '{"result":[]}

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
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"barred":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '157'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_team
  response:
    body:
      string: '{"result":["chunk-1"]}

        '
    headers:
      content-length:
      - '23'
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
