interactions:
- request:
    body: '{"query":"How many vacation days do I get?","documents":["How many days
      is the canteen open? Five.","Staff get 25 days of paid holiday a year."],"top_n":2,"model":"cross-encoder/ms-marco-MiniLM-L6-v2"}'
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
      - 127.0.0.1:7997
    method: POST
    uri: http://127.0.0.1:7997/rerank
  response:
    body:
      string: '{"object":"rerank","results":[{"relevance_score":0.9070632457733154,"index":1,"document":null},{"relevance_score":0.0011013424955308437,"index":0,"document":null}],"model":"cross-encoder/ms-marco-MiniLM-L6-v2","usage":{"prompt_tokens":145,"total_tokens":145},"id":"infinity-46c19c2a-3256-456e-93a0-54cc3ed2a60f","created":1798880594}'
    headers:
      content-length:
      - '333'
      content-type:
      - application/json
      date:
      - Sat, 02 Jan 2027 09:03:14 GMT
      server:
      - uvicorn
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"How many vacation days do I get?","documents":["Lost keys cost
      ten pounds."],"top_n":1,"model":"cross-encoder/ms-marco-MiniLM-L6-v2"}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '143'
      content-type:
      - application/json
      host:
      - 127.0.0.1:7997
    method: POST
    uri: http://127.0.0.1:7997/rerank
  response:
    body:
      string: '{"object":"rerank","results":[{"relevance_score":0.000013298206795298029,"index":0,"document":null}],"model":"cross-encoder/ms-marco-MiniLM-L6-v2","usage":{"prompt_tokens":58,"total_tokens":58},"id":"infinity-5ad87abc-789c-4456-92c9-7609f5c89343","created":1798880594}'
    headers:
      content-length:
      - '268'
      content-type:
      - application/json
      date:
      - Sat, 02 Jan 2027 09:03:14 GMT
      server:
      - uvicorn
    status:
      code: 200
      message: OK
version: 1
