interactions:
- request:
    body: '{"input":{"subject":{"id":"a field in a field","groups":[],"attributes":{}},"chunks":[{"id":"1","metadata":{"teams":["north","b"],"barred":[["a"]],"site":"north","public":[false],"level":1}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_lookalike
  response:
    body:
      string: '{"result":["1"]}

        '
    headers:
      content-length:
      - '17'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"data[\"ntk\"][\"by_lookalike\"][chunk_id]","input":{"subject":{"id":"a
      field in a field","groups":[],"attributes":{}}},"unknowns":["input.chunks"]}'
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
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{"queries":[[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"metadata"},{"type":"string","value":"site"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"metadata"},{"type":"string","value":"teams"}]}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"id"}]}]},{"index":2,"terms":{"type":"var","value":"chunk_id"}}]]}}

        '
    headers:
      content-length:
      - '867'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"a value in an item","groups":[],"attributes":{}},"chunks":[{"id":"1","metadata":{"teams":["north","b"],"barred":[["a"]],"site":"north","public":[false],"level":1}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_lookalike
  response:
    body:
      string: '{"result":["1"]}

        '
    headers:
      content-length:
      - '17'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"data[\"ntk\"][\"by_lookalike\"][chunk_id]","input":{"subject":{"id":"a
      value in an item","groups":[],"attributes":{}}},"unknowns":["input.chunks"]}'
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
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{"queries":[[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"string","value":"a"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"metadata"},{"type":"string","value":"barred"},{"type":"var","value":"$23"}]}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"id"}]}]},{"index":2,"terms":{"type":"var","value":"chunk_id"}}]]}}

        '
    headers:
      content-length:
      - '728'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"a field in an object","groups":[],"attributes":{}},"chunks":[{"id":"1","metadata":{"teams":["north","b"],"barred":[["a"]],"site":"north","public":[false],"level":1}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_lookalike
  response:
    body:
      string: '{"result":["1"]}

        '
    headers:
      content-length:
      - '17'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"data[\"ntk\"][\"by_lookalike\"][chunk_id]","input":{"subject":{"id":"a
      field in an object","groups":[],"attributes":{}}},"unknowns":["input.chunks"]}'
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
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{"queries":[[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"metadata"},{"type":"string","value":"site"}]},{"type":"object","value":[[{"type":"string","value":"home"},{"type":"string","value":"north"}]]}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"id"}]}]},{"index":2,"terms":{"type":"var","value":"chunk_id"}}]]}}

        '
    headers:
      content-length:
      - '764'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"a whole list","groups":[],"attributes":{}},"chunks":[{"id":"1","metadata":{"teams":["north","b"],"barred":[["a"]],"site":"north","public":[false],"level":1}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_lookalike
  response:
    body:
      string: '{"result":["1"]}

        '
    headers:
      content-length:
      - '17'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"data[\"ntk\"][\"by_lookalike\"][chunk_id]","input":{"subject":{"id":"a
      whole list","groups":[],"attributes":{}}},"unknowns":["input.chunks"]}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '151'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{"queries":[[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"metadata"},{"type":"string","value":"teams"}]},{"type":"array","value":[{"type":"string","value":"north"},{"type":"string","value":"b"}]}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"id"}]}]},{"index":2,"terms":{"type":"var","value":"chunk_id"}}]]}}

        '
    headers:
      content-length:
      - '716'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"the order of text","groups":[],"attributes":{}},"chunks":[{"id":"1","metadata":{"teams":["north","b"],"barred":[["a"]],"site":"north","public":[false],"level":1}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_lookalike
  response:
    body:
      string: '{"result":["1"]}

        '
    headers:
      content-length:
      - '17'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"data[\"ntk\"][\"by_lookalike\"][chunk_id]","input":{"subject":{"id":"the
      order of text","groups":[],"attributes":{}}},"unknowns":["input.chunks"]}'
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
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{"queries":[[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"gt"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"metadata"},{"type":"string","value":"site"}]},{"type":"string","value":"m"}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"id"}]}]},{"index":2,"terms":{"type":"var","value":"chunk_id"}}]]}}

        '
    headers:
      content-length:
      - '654'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"the order of an item","groups":[],"attributes":{}},"chunks":[{"id":"1","metadata":{"teams":["north","b"],"barred":[["a"]],"site":"north","public":[false],"level":1}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_lookalike
  response:
    body:
      string: '{"result":["1"]}

        '
    headers:
      content-length:
      - '17'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"data[\"ntk\"][\"by_lookalike\"][chunk_id]","input":{"subject":{"id":"the
      order of an item","groups":[],"attributes":{}}},"unknowns":["input.chunks"]}'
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
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{"queries":[[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"gt"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"metadata"},{"type":"string","value":"teams"},{"type":"var","value":"$37"}]},{"type":"number","value":1}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"id"}]}]},{"index":2,"terms":{"type":"var","value":"chunk_id"}}]]}}

        '
    headers:
      content-length:
      - '682'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"a list that holds false","groups":[],"attributes":{}},"chunks":[{"id":"1","metadata":{"teams":["north","b"],"barred":[["a"]],"site":"north","public":[false],"level":1}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_lookalike
  response:
    body:
      string: '{"result":["1"]}

        '
    headers:
      content-length:
      - '17'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"data[\"ntk\"][\"by_lookalike\"][chunk_id]","input":{"subject":{"id":"a
      list that holds false","groups":[],"attributes":{}}},"unknowns":["input.chunks"]}'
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
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{"queries":[[{"index":0,"terms":{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"metadata"},{"type":"string","value":"public"}]}},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"id"}]}]},{"index":2,"terms":{"type":"var","value":"chunk_id"}}]]}}

        '
    headers:
      content-length:
      - '571'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"text above a number","groups":[],"attributes":{}},"chunks":[{"id":"1","metadata":{"teams":["north","b"],"barred":[["a"]],"site":"north","public":[false],"level":1}}]}}'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_lookalike
  response:
    body:
      string: '{"result":["1"]}

        '
    headers:
      content-length:
      - '17'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"data[\"ntk\"][\"by_lookalike\"][chunk_id]","input":{"subject":{"id":"text
      above a number","groups":[],"attributes":{}}},"unknowns":["input.chunks"]}'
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
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{"queries":[[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"is_number"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"metadata"},{"type":"string","value":"level"}]}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"is_string"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"metadata"},{"type":"string","value":"site"}]}]},{"index":2,"terms":[{"type":"ref","value":[{"type":"var","value":"gt"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"metadata"},{"type":"string","value":"site"}]},{"type":"number","value":1}]},{"index":3,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local30__1"},{"type":"string","value":"id"}]}]},{"index":4,"terms":{"type":"var","value":"chunk_id"}}]]}}

        '
    headers:
      content-length:
      - '1215'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:51 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
version: 1
