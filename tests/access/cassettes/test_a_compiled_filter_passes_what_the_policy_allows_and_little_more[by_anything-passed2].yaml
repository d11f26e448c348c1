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
      - Mon, 04 Jan 2027 18:41:49 GMT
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
      - Mon, 04 Jan 2027 18:41:49 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
- request:
    body: '{"input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}},"chunks":[{"id":"0","metadata":{"teams":["a"],"site":"north","level":1}},{"id":"1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"]}},{"id":"2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5}},{"id":"3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2}},{"id":"4","metadata":{"owner":{"name":"dan"},"level":3}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '453'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
  response:
    body:
      string: '{"result":["0"]}

        '
    headers:
      content-length:
      - '17'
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
    body: '{"input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}},"chunks":[{"id":"0","metadata":{"teams":["a"],"site":"north","level":1}},{"id":"1","metadata":{"teams":["b","c"],"site":"south","barred":["carol"]}},{"id":"2","metadata":{"teams":["c"],"site":"north","public":false,"level":2.5}},{"id":"3","metadata":{"teams":[],"public":true,"owner":{"name":"dan"},"level":2}},{"id":"4","metadata":{"owner":{"name":"dan"},"level":3}}]}}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '444'
      content-type:
      - application/json
      host:
      - 127.0.0.1:8181
    method: POST
    uri: http://127.0.0.1:8181/v1/data/ntk/by_anything
  response:
    body:
      string: '{"result":["4"]}

        '
    headers:
      content-length:
      - '17'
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
