interactions:
- request:
    body: '{"input":{"subject":{"id":"carol","groups":[],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-0","metadata":{"level":1}},{"id":"chunk-1","metadata":{"level":3}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '168'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/readable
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
      - Sat, 02 Jan 2027 09:03:14 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":[],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-0","metadata":{"level":1}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '128'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/readable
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
      - Sat, 02 Jan 2027 09:03:14 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":[],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"level":3}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '128'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/readable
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
      - Sat, 02 Jan 2027 09:03:14 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":[],"attributes":{"clearance":2}},"chunks":[{"id":"unlabelled","metadata":{}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '122'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/readable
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
      - Sat, 02 Jan 2027 09:03:14 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":[],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"level":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '131'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/readable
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
      - Sat, 02 Jan 2027 09:03:14 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":[],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"level":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '131'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/readable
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
      - Sat, 02 Jan 2027 09:03:14 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":[],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"level":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '146'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/readable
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
      - Sat, 02 Jan 2027 09:03:14 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":[],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"level":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '133'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/readable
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
      - Sat, 02 Jan 2027 09:03:14 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":[],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"level":[["nested"]]}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/readable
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
      - Sat, 02 Jan 2027 09:03:14 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
version: 1
