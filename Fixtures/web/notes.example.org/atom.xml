<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>Field Notes</title>
  <author><name>Marlow Reed</name></author>
  <entry>
    <id>tag:notes.example.org,2026:postcard</id>
    <title>Sample: a database that fits on a postcard</title>
    <link href="/postcard"/>
    <published>{{4h}}</published>
    <summary>One file, one index, and no cleverness.</summary>
  </entry>
  <entry>
    <id>tag:notes.example.org,2026:torn-writes</id>
    <title>Torn writes, and how to shrug at them</title>
    <link href="/torn-writes"/>
    <published>{{5h}}</published>
    <content type="html"><![CDATA[
      <p>A disk promises less than you think. If the power fails during a write, you may find the old bytes, the new
      bytes, or <em>some of each</em>. This sample post is about not minding which.</p>
      <h2>Three habits</h2>
      <ol><li>Append, and never overwrite.</li><li>End each record with a <code>checksum</code>.</li>
      <li>Treat the first bad record as the end of the file.</li></ol>
      <blockquote>A crash is only an impolite way of closing the file.</blockquote>
      <pre>while let record = log.next(), record.isWhole {
    index[record.key] = record.offset
}</pre>
      <p>The <a href="/postcard">postcard database</a> does nothing more than this.</p>
    ]]></content>
  </entry>
</feed>
