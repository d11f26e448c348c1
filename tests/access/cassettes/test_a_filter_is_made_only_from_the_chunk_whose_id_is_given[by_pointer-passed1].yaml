interactions:
- request:
    body: '{"query":"data[\"ntk\"][\"by_pointer\"][chunk_id]","input":{"subject":{"id":"bob","groups":["grp-eng"],"attributes":{}}},"unknowns":["input.chunks"]}'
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
    uri: http://127.0.0.1:8181/v1/compile
  response:
    body:
      string: '{"result":{"queries":[[{"index":0,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local44__1"},{"type":"string","value":"metadata"},{"type":"string","value":"site"}]},{"type":"string","value":"north"}]},{"index":1,"terms":[{"type":"ref","value":[{"type":"var","value":"eq"}]},{"type":"var","value":"chunk_id"},{"type":"ref","value":[{"type":"var","value":"input"},{"type":"string","value":"chunks"},{"type":"var","value":"__local44__1"},{"type":"string","value":"metadata"},{"type":"string","value":"owner"}]}]},{"index":2,"terms":{"type":"var","value":"chunk_id"}}]]}}

        '
    headers:
      content-length:
      - '698'
      content-type:
      - application/json
      date:
      - Wed, 06 Jan 2027 06:33:52 GMT
      vary:
      - Accept-Encoding
    status:
      code: 200
      message: OK
version: 1
