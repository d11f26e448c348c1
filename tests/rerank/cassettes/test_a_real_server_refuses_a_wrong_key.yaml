interactions:
- request:
    body: '{"query":"q","documents":["a"],"top_n":1,"model":"cross-encoder/ms-marco-MiniLM-L6-v2"}'
    headers:
      accept:
      - '*/*'
      connection:
      - keep-alive
      content-length:
      - '87'
      content-type:
      - application/json
      host:
      - 127.0.0.1:7997
    method: POST
    uri: http://127.0.0.1:7997/rerank
  response:
    body:
      string: '{"detail":"Unauthorized"}'
    headers:
      content-length:
      - '25'
      content-type:
      - application/json
      date:
      - Sat, 02 Jan 2027 09:03:14 GMT
      server:
      - uvicorn
      www-authenticate:
      - Bearer
    status:
      code: 401
      message: Unauthorized
version: 1
