<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/">
  <channel>
    <title>Harbour Almanac</title>
    <link>https://almanac.example.org/</link>
    <item>
      <title>The rule of twelfths, and when it lies</title>
      <link>https://almanac.example.org/twelfths</link>
      <author>Ines Okafor</author>
      <pubDate>{{2h}}</pubDate>
      <category>tides</category>
      <media:thumbnail url="https://almanac.example.org/tide.svg"/>
      <description><![CDATA[
        <p>In this made-up harbour the tide rises one twelfth of its range in the first hour, two in the second and
        three in the third.<sup><a href="#fn1">1</a></sup> The rule is <s>exact</s> close enough.</p>
        <figure><img src="/tide.svg" alt="A tide curve over one day" width="672" height="280">
        <figcaption>One day at the outer mole.</figcaption></figure>
        <h3>What it stands in for</h3>
        <p><math><mi>h</mi><mo>=</mo><mfrac><mi>R</mi><mn>2</mn></mfrac><mrow><mo>(</mo><mn>1</mn><mo>−</mo>
        <mi>cos</mi><mfrac><mrow><mi>π</mi><mi>t</mi></mrow><mn>6</mn></mfrac><mo>)</mo></mrow></math></p>
        <table><tr><th>Hour</th><th>By the rule</th><th>By the curve</th></tr>
        <tr><td>1</td><td>8.3%</td><td>6.7%</td></tr><tr><td>2</td><td>25%</td><td>25%</td></tr>
        <tr><td>3</td><td>50%</td><td>50%</td></tr></table>
        <pre>let risen = [1, 2, 3, 3, 2, 1].prefix(hours).reduce(0, +)  // in twelfths of the range of the tide</pre>
        <blockquote><p>الماء يعلو ببطء، ثم بسرعة، ثم ببطء.</p></blockquote>
        <ol><li id="fn1">Then three, two and one. <a href="#fnref1">↩</a></li></ol>
      ]]></description>
    </item>
    <item>
      <title>A night with the last lamp keeper</title>
      <link>https://almanac.example.org/lamp</link>
      <author>Ines Okafor</author>
      <pubDate>{{7h}}</pubDate>
      <media:thumbnail url="https://almanac.example.org/lamp.svg"/>
      <description>The lens weighs two tons and turns at the push of a finger. Nobody in this sample is real.</description>
    </item>
  </channel>
</rss>
