<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>Hearth</ShortName>
  <Description>Web search that knows you, without the search engine knowing you</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image type="image/svg+xml">{{ address }}/static/hearth.svg</Image>
  <Url type="text/html" method="get" template="{{ address }}/search?q={searchTerms}"/>
</OpenSearchDescription>
