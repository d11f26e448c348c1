interactions:
- request:
    body: '{"query":"data[\"ntk\"][\"by_anything\"][chunk_id]","input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}}},"unknowns":["input.chunks"]}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '163'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{"queries":[[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"string","value":"carol"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"metadata"},{"type":"string","value":"owner"},{"type":"string","value":"name"}]}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"is_number"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"metadata"},{"type":"string","value":"level"}]}]},{"index":2,"terms":[{"type":"ref","value":[{"type":"var","value":"lt"}]},{"type":"number","value":2},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"metadata"},{"type":"string","value":"level"}]}]},{"index":3,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"id"}]}]},{"index":4,"terms":{"type":"var","value":"chunk_id"}}],[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"metadata"},{"type":"string","value":"teams"},{"type":"var","value":"$12"}]},{"type":"array","value":[{"type":"string","value":"a"},{"type":"string","value":"b"}]}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"metadata"},{"type":"string","value":"site"}]},{"type":"set","value":[{"type":"string","value":"north"},{"type":"string","value":"south"}]}]},{"index":2,"terms":[{"type":"ref","value":[{"type":"var","value":"startswith"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"metadata"},{"type":"string","value":"site"}]},{"type":"string","value":"n"}]},{"index":3,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"id"}]}]},{"index":4,"terms":{"type":"var","value":"chunk_id"}}]]}}

        '
    headers:
      content-length:
      - '2722'
      content-type:
      - application/json
      date:
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"data[\"ntk\"][\"by_anything\"][chunk_id]","input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}}},"unknowns":["input.chunks"]}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '154'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{"queries":[[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"string","value":"dan"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"metadata"},{"type":"string","value":"owner"},{"type":"string","value":"name"}]}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"is_number"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"metadata"},{"type":"string","value":"level"}]}]},{"index":2,"terms":[{"type":"ref","value":[{"type":"var","value":"lt"}]},{"type":"number","value":2},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"metadata"},{"type":"string","value":"level"}]}]},{"index":3,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"id"}]}]},{"index":4,"terms":{"type":"var","value":"chunk_id"}}],[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"metadata"},{"type":"string","value":"teams"},{"type":"var","value":"$12"}]},{"type":"array","value":[]}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"metadata"},{"type":"string","value":"site"}]},{"type":"set","value":[{"type":"string","value":"north"},{"type":"string","value":"south"}]}]},{"index":2,"terms":[{"type":"ref","value":[{"type":"var","value":"startswith"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"metadata"},{"type":"string","value":"site"}]},{"type":"string","value":"n"}]},{"index":3,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"id"}]}]},{"index":4,"terms":{"type":"var","value":"chunk_id"}}]]}}

        '
    headers:
      content-length:
      - '2661'
      content-type:
      - application/json
      date:
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1}},{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"]}},{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5}},{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2}},{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '483'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"data[\"ntk\"][\"by_anything\"][chunk_id]","input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}}},"unknowns":["input.chunks"]}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '163'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{"queries":[[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"string","value":"carol"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"metadata"},{"type":"string","value":"owner"},{"type":"string","value":"name"}]}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"is_number"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"metadata"},{"type":"string","value":"level"}]}]},{"index":2,"terms":[{"type":"ref","value":[{"type":"var","value":"lt"}]},{"type":"number","value":2},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"metadata"},{"type":"string","value":"level"}]}]},{"index":3,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"id"}]}]},{"index":4,"terms":{"type":"var","value":"chunk_id"}}],[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"metadata"},{"type":"string","value":"teams"},{"type":"var","value":"$12"}]},{"type":"array","value":[{"type":"string","value":"a"},{"type":"string","value":"b"}]}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"metadata"},{"type":"string","value":"site"}]},{"type":"set","value":[{"type":"string","value":"north"},{"type":"string","value":"south"}]}]},{"index":2,"terms":[{"type":"ref","value":[{"type":"var","value":"startswith"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"metadata"},{"type":"string","value":"site"}]},{"type":"string","value":"n"}]},{"index":3,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"id"}]}]},{"index":4,"terms":{"type":"var","value":"chunk_id"}}]]}}

        '
    headers:
      content-length:
      - '2722'
      content-type:
      - application/json
      date:
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '164'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '177'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '181'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '183'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '158'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":null,"site":"south","barred":["carol"]}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":null,"site":"south","barred":["carol"]}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":{"unexpected":null},"site":"south","barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '187'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":[null],"site":"south","barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '174'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":[["nested"]],"site":"south","barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '180'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":null}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":null}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '187'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '174'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '180'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"public":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '191'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"public":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '191'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"public":{"unexpected":null}}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"public":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '193'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"public":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '199'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":null,"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '174'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":null,"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '174'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":{"unexpected":null},"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '189'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":[null],"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '176'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":[["nested"]],"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '182'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"owner":null}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"owner":null}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"owner":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '205'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"owner":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '192'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"owner":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '198'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"level":null}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"level":null}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"level":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '205'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"level":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '192'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"level":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '198'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":null,"site":"north","public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '180'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":null,"site":"north","public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '180'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":{"unexpected":null},"site":"north","public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '195'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":[null],"site":"north","public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '182'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":[["nested"]],"site":"north","public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '188'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"barred":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '195'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"barred":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '195'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"barred":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '210'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"barred":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '197'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"barred":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '203'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":null,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '180'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":null,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '180'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":{"unexpected":null},"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '195'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":[null],"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '182'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":[["nested"]],"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '188'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":null,"public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '178'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":null,"public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '178'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":{"unexpected":null},"public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '193'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":[null],"public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '180'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":[["nested"]],"public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '186'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"owner":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '194'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"owner":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '194'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"owner":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '209'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"owner":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '196'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"owner":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '202'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '182'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '182'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '197'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '184'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":[["nested"]]}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":null,"public":true,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '185'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":null,"public":true,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '185'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":{"unexpected":null},"public":true,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '200'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[null],"public":true,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '187'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[["nested"]],"public":true,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '193'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"barred":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '197'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"barred":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '197'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"barred":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '212'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"barred":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '199'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"barred":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '205'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":null,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '183'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":null,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '183'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":{"unexpected":null},"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '198'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":[null],"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '185'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":[["nested"]],"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '191'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"site":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '195'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"site":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '195'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"site":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '210'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"site":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '197'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"site":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '203'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":null,"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '173'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":null,"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '173'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"unexpected":null},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '188'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":[null],"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '175'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":[["nested"]],"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '181'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '186'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '186'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '201'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '188'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '194'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"teams":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '171'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"teams":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '171'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"teams":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '186'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"teams":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '173'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"teams":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '179'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"barred":null}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"barred":null}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"barred":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '187'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"barred":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '174'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"barred":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '180'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"public":null}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"public":null}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"public":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '187'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"public":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '174'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"public":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '180'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"site":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '170'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"site":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '170'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"site":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '185'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"site":[null]}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3,"site":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '178'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":null,"level":3}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '148'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":null,"level":3}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '148'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"unexpected":null},"level":3}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '163'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":[null],"level":3}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '150'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":[["nested"]],"level":3}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '156'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":null}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":null}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '176'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '163'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '169'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1}},{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"]}},{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5}},{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2}},{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '474'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
  response:
    body:
      string: '{"result":["chunk-4"]}

        '
    headers:
      content-length:
      - '23'
      content-type:
      - application/json
      date:
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"data[\"ntk\"][\"by_anything\"][chunk_id]","input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}}},"unknowns":["input.chunks"]}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '154'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{"queries":[[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"string","value":"dan"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"metadata"},{"type":"string","value":"owner"},{"type":"string","value":"name"}]}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"is_number"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"metadata"},{"type":"string","value":"level"}]}]},{"index":2,"terms":[{"type":"ref","value":[{"type":"var","value":"lt"}]},{"type":"number","value":2},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"metadata"},{"type":"string","value":"level"}]}]},{"index":3,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local15__1"},{"type":"string","value":"id"}]}]},{"index":4,"terms":{"type":"var","value":"chunk_id"}}],[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"metadata"},{"type":"string","value":"teams"},{"type":"var","value":"$12"}]},{"type":"array","value":[]}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"metadata"},{"type":"string","value":"site"}]},{"type":"set","value":[{"type":"string","value":"north"},{"type":"string","value":"south"}]}]},{"index":2,"terms":[{"type":"ref","value":[{"type":"var","value":"startswith"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"metadata"},{"type":"string","value":"site"}]},{"type":"string","value":"n"}]},{"index":3,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"$02"},{"type":"string","value":"id"}]}]},{"index":4,"terms":{"type":"var","value":"chunk_id"}}]]}}

        '
    headers:
      content-length:
      - '2661'
      content-type:
      - application/json
      date:
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '155'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"]}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '174'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-4","metadata":{"owner":{"name":"dan"},"level":3}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '149'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
  response:
    body:
      string: '{"result":["chunk-4"]}

        '
    headers:
      content-length:
      - '23'
      content-type:
      - application/json
      date:
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"unlabelled","metadata":{}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '120'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":null,"site":"north","level":1}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '154'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":null,"site":"north","level":1}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '154'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":{"unexpected":null},"site":"north","level":1}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '169'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":[null],"site":"north","level":1}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '156'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":[["nested"]],"site":"north","level":1}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"barred":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '169'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"barred":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '169'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"barred":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '184'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"barred":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '171'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"barred":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '177'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"public":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '169'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"public":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '169'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"public":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '184'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"public":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '171'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"public":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '177'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":null,"level":1}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":null,"level":1}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":{"unexpected":null},"level":1}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '167'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":[null],"level":1}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '154'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":[["nested"]],"level":1}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '160'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"owner":null}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"owner":null}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"owner":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '183'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"owner":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '170'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":1,"owner":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '176'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '158'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '158'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '173'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '160'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-0","metadata":{"teams":["a"],"site":"north","level":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '166'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":null,"site":"south","barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '163'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":null,"site":"south","barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '163'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":{"unexpected":null},"site":"south","barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '178'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":[null],"site":"south","barred":["carol"]}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":[["nested"]],"site":"south","barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '171'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '163'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '163'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '178'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":[null]}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '171'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"public":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '182'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"public":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '182'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"public":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '197'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"public":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '184'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"public":[["nested"]]}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":null,"barred":["carol"]}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":null,"barred":["carol"]}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":{"unexpected":null},"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '180'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":[null],"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '167'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":[["nested"]],"barred":["carol"]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '173'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"owner":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '181'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"owner":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '181'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"owner":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '196'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"owner":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '183'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"owner":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '189'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"level":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '181'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"level":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '181'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"level":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '196'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"level":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '183'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"],"level":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '189'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":null,"site":"north","public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '171'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":null,"site":"north","public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '171'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":{"unexpected":null},"site":"north","public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '186'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":[null],"site":"north","public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '173'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":[["nested"]],"site":"north","public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '179'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"barred":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '186'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"barred":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '186'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"barred":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '201'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"barred":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '188'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"barred":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '194'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":null,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '171'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":null,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '171'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":{"unexpected":null},"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '186'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":[null],"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '173'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":[["nested"]],"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '179'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":null,"public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '169'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":null,"public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '169'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":{"unexpected":null},"public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '184'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":[null],"public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '171'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":[["nested"]],"public":false,"level":2.5}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '177'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"owner":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '185'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"owner":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '185'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"owner":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '200'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"owner":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '187'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5,"owner":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '193'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '173'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '173'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '188'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '175'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-2","metadata":{"teams":["c"],"site":"north","public":false,"level":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '181'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":null,"public":true,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '176'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":null,"public":true,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '176'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":{"unexpected":null},"public":true,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '191'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[null],"public":true,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '178'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[["nested"]],"public":true,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '184'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"barred":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '188'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"barred":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '188'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"barred":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '203'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"barred":[null]}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"barred":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '196'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":null,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '174'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":null,"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '174'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":{"unexpected":null},"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '189'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":[null],"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '176'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":[["nested"]],"owner":{"name":"dan"},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '182'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"site":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '186'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"site":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '186'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"site":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '201'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"site":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '188'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2,"site":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '194'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":null,"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '164'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":null,"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '164'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"unexpected":null},"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '179'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":[null],"level":2}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '166'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":[["nested"]],"level":2}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '177'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":null}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '177'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":{"unexpected":null}}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '192'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":[null]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '179'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"chunk-3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":[["nested"]]}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '185'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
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
      - Mon, 04 Jan 2027 15:49:46 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
version: 1
