interactions:
- request:
    body: '{"query":"data[\"ntk\"][\"by_team\"][chunk_id]","input":{"subject":{"id":"carol","groups":["a","b"],"attributes":{"clearance":2}}},"unknowns":["input.chunks"]}'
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
      string: '{"result":{"queries":[[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"string","value":"a"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local4__1"},{"type":"string","value":"metadata"},{"type":"string","value":"teams"}]}]},{"index":1,"negated":true,"terms":[{"type":"ref","value":[{"type":"var","value":"data"},{"type":"string","value":"partial"},{"type":"string","value":"__not1_4_2__"}]},{"type":"var","value":"__local5__1"}]},{"index":2,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local4__1"},{"type":"string","value":"id"}]}]},{"index":3,"terms":{"type":"var","value":"chunk_id"}},{"index":4,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"__local5__1"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local4__1"}]}]}],[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"string","value":"b"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local4__1"},{"type":"string","value":"metadata"},{"type":"string","value":"teams"}]}]},{"index":1,"negated":true,"terms":[{"type":"ref","value":[{"type":"var","value":"data"},{"type":"string","value":"partial"},{"type":"string","value":"__not1_4_4__"}]},{"type":"var","value":"__local5__1"}]},{"index":2,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local4__1"},{"type":"string","value":"id"}]}]},{"index":3,"terms":{"type":"var","value":"chunk_id"}},{"index":4,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"__local5__1"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local4__1"}]}]}],[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local10__6"},{"type":"string","value":"metadata"},{"type":"string","value":"public"}]},{"type":"boolean","value":true}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local10__6"},{"type":"string","value":"id"}]}]},{"index":2,"terms":{"type":"var","value":"chunk_id"}}]],"support":[{"package":{"path":[{"type":"var","value":"data"},{"type":"string","value":"partial"}]},"rules":[{"body":[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"string","value":"carol"},{"type":"ref","value":[{"type":"var","value":"__local5__1"},{"type":"string","value":"metadata"},{"type":"string","value":"barred"}]}]}],"head":{"name":"__not1_4_2__","args":[{"type":"var","value":"__local5__1"}],"value":{"type":"boolean","value":true},"ref":[{"type":"var","value":"__not1_4_2__"}]}},{"body":[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"internal"},{"type":"string","value":"member_2"}]},{"type":"string","value":"carol"},{"type":"ref","value":[{"type":"var","value":"__local5__1"},{"type":"string","value":"metadata"},{"type":"string","value":"barred"}]}]}],"head":{"name":"__not1_4_4__","args":[{"type":"var","value":"__local5__1"}],"value":{"type":"boolean","value":true},"ref":[{"type":"var","value":"__not1_4_4__"}]}}]}]}}

        '
    headers:
      content-length:
      - '3923'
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
    body: '{"query":"data[\"ntk\"][\"by_team\"][chunk_id]","input":{"subject":{"id":"dan","groups":[],"attributes":{"clearance":0}}},"unknowns":["input.chunks"]}'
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
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{"queries":[[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local10__2"},{"type":"string","value":"metadata"},{"type":"string","value":"public"}]},{"type":"boolean","value":true}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local10__2"},{"type":"string","value":"id"}]}]},{"index":2,"terms":{"type":"var","value":"chunk_id"}}]]}}

        '
    headers:
      content-length:
      - '658'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_team
  response:
    body:
      string: '{"result":["0","3"]}

        '
    headers:
      content-length:
      - '21'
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
    uri: http://127.0.0.1:8181/v1/data/ntk/by_team
  response:
    body:
      string: '{"result":["3"]}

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
