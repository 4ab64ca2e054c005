import AggKit
import ArticleFinder
import Markup
import Parsing
import Testing

/// A discussion comes with all its posts, each under its author, and an article without its comments.
struct DiscussionTests {
    struct Forum: Sendable, CustomTestStringConvertible {
        let testDescription: String
        let html: String

        init(
            _ name: String, before: String = "", after: String = "", post: (_ author: String, _ text: String) -> String
        ) {
            testDescription = name
            html = before + "<h1>Flood</h1><div>" + posts.map(post).joined() + "</div>" + after
        }
    }

    private static let sentence = SamplePage.sentence
    private static let posts = [
        ("ann", "First. \(sentence)"), ("ben", "Same"), ("cy", "Third. \(sentence)"), ("di", "Same"),
    ]
    private static let declaration = #"<script type="application/ld+json">{"@graph":[{"@type":["QAPage"]}]}</script>"#
    private static let stray = "Stray. \(sentence)"

    private static let forums = [
        Forum("profiles and signatures") { author, text in
            """
            <article class=message><aside><a class=avatar href=/members/\(author)>XY</a>
            <h4><a href=/members/\(author)>\(author)</a></h4><dl><dt>Joined<dd>2019</dl></aside>
            <time datetime=2026-03-01T10:00:00Z>Yesterday</time><div class=wrap><div class=markup>\(text)</div></div>
            <div class=signature><div class=markup>\(stray)</div></div></article>
            """
        },
        Forum("bylines in the row above", before: declaration) { author, text in
            "<table><tr><td><a class=user href=/\(author)>\(author)</a> <time>2026-03-01</time></table>"
                + "<table><tr><td><div class=text>\(text)</div></table>"
        },
        Forum("an editor's name before the author's", before: declaration) { author, text in
            """
            <div class=answer><div class=prose>\(text)</div>
            <div><p>edited <time>2026-04-09</time></p><a href=/users/9>editor</a></div>
            <div><time>2026-03-01</time><div itemprop=author><a href=/users/1>\(author)</a> 301 points</div></div></div>
            """
        },
        Forum("the one who is answered before the author") { author, text in
            "<div class=post>In reply to <a href=/u/eve>eve</a> <a class=user href=/u/1>\(author)</a>"
                + "<time>2026-03-01</time><div class=text>\(text)</div></div>"
        },
        Forum("posts that are all called comments") { author, text in
            "<div class=comment><a href=/u/1>\(author)</a><time>2026-03-01</time><div class=text>\(text)</div></div>"
        },
        Forum("authors in a plain list", before: "<link rel=canonical href=/viewtopic.php?id=4>") { author, text in
            "<div class=post><h2>#1 <a href=#p>2026-03-01 10:59</a></h2><dl><dt>\(author)<dd>Member</dl><div class=msg>\(text)</div></div>"
        },
        Forum(
            "other topics in the same markup", before: declaration,
            after: "<ul>" + "<li><a href=/u/eve>eve</a><time>2026-05-05</time><div class=rich>Stray topic</div>" * 6
                + "</ul>"
        ) { author, text in
            "<div class=post><a href=/u/\(author)>\(author)</a><time>2026-03-01</time><div class=rich>\(text)</div></div>"
        },
    ]

    private static func lines(of page: SamplePage) -> [String] {
        RichText(page.article.body).plainText.split(separator: "\n").map(String.init).filter {
            $0.contains(where: \.isLetter)
        }
    }

    private static func comment(by author: String, _ text: String, at profile: String = "/u/", replies: String = "")
        -> String
    {
        """
        <li><div class=comment><a href=\(profile)\(author)>\(author)</a><time>2026-03-02</time>
        <div class=words>\(text). \(sentence)</div></div><ul>\(replies)</ul></li>
        """
    }

    @Test(arguments: forums)
    func eachPostIsUnderItsAuthor(in forum: Forum) throws {
        let page = try SamplePage(forum.html)
        let lines = Self.lines(of: page).map { $0.replacing(" 10:59", with: "") }
        #expect(lines == Self.posts.flatMap { ["\($0.0) · 2026-03-01", $0.1] })
        #expect(page.article.author == "ann")
    }

    @Test func anOpeningPostOfItsOwnComesBeforeNestedReplies() throws {
        let replies =
            Self.comment(by: "ben", "One", replies: Self.comment(by: "cy", "Two") + Self.comment(by: "di", "Three"))
            + Self.comment(by: "eve", "Four")
        let page = try SamplePage(
            "<h1>Flood</h1><a href=/u/ann>ann</a><b class=score>7</b><div>\(SamplePage.prose(1, "Opening"))</div><ul class=comments>\(replies)</ul>"
        )
        let starts = Self.lines(of: page).map { $0.prefix { $0 != "." && $0 != "·" } }
        #expect(starts == ["ann", "Opening", "ben ", "One", "cy → ben ", "Two", "di → ben ", "Three", "eve ", "Four"])
    }

    @Test func aQuotationIsNotTakenForTheAuthorsWords() throws {
        let forum = Forum("", before: Self.declaration) { author, text in
            """
            <div class=post><div class=text><div class=bbcode_quote><a href=/u/eve>eve</a> wrote: Quoted</div>\(text)</div>
            <a href=/u/\(author)>\(author)</a></div>
            """
        }
        let lines = Self.lines(of: try SamplePage(forum.html))
        #expect(lines.first == "ann")
        #expect(lines.dropFirst().first?.hasPrefix("> eve") == true)
    }

    @Test func aRepeatedAnswerComesOnce() throws {
        let post: (String) -> String = {
            "<div class=post><a href=/u/\($0)>\($0)</a><div class=text>By \($0). \(Self.sentence)</div></div>"
        }
        let page = try SamplePage(Self.declaration + "<h1>Flood</h1>" + ["ann", "cy", "ben", "cy"].map(post).joined())
        #expect(page.article.sections.count == 3)
    }

    private static func post(by author: String, _ text: String) -> String {
        "<div class=post><a href=/u/\(author)>\(author)</a><time>2026-03-01</time><div class=text>\(text)</div></div>"
    }

    @Test(arguments: [
        "<p>Wanted <a href=/u/ann>ann</a> <a href=/u/cy>cy</a></p><p>2026-03-01 10:15 up</p><p>2026-03-01 10:16 down</p>",
        "<pre><span class=signature>Wanted</span></pre>",
    ])
    func noPostIsLostForWhatItSays(text: String) throws {
        let posts =
            Self.post(by: "ann", Self.sentence) + Self.post(by: "x", text) + Self.post(by: "李", "Too. " + Self.sentence)
        let page = try SamplePage(Self.declaration + "<h1>Flood</h1><div>\(posts)</div>")
        #expect(page.has("Wanted") && page.has("<strong>x<") && page.has("<strong>李<"))
    }

    @Test func aTopicMayHaveOnlyShortPosts() throws {
        let posts = Self.post(by: "ann", "Which gate?") + Self.post(by: "ben", "The low one")
        #expect(try SamplePage(Self.declaration + "<h1>Flood</h1><div>\(posts)</div>").article.sections.count == 2)
    }

    @Test func aQuestionInAnotherTemplateIsKept() throws {
        let question = "<div><a href=/u/ann>ann</a><div class=asked>\(SamplePage.prose(1, "Wanted"))</div></div>"
        let answers = ["ben", "cy", "di"].map { Self.post(by: $0, SamplePage.prose(4, $0)) }.joined()
        let page = try SamplePage("<link rel=canonical href=/forum/7><h1>Flood</h1>\(question)<div>\(answers)</div>")
        #expect(page.has("Wanted") && page.article.author == "ann" && page.article.sections.count == 4)
    }

    @Test func anOnlyPostMayBeCalledAComment() throws {
        #expect(
            try SamplePage("<h1>Flood</h1><div class=comment><time>Today</time>\(SamplePage.prose(2))</div>").has(
                "Well"))
    }

    @Test func aNameStaysText() throws {
        let forum = Forum("", before: Self.declaration) { author, text in
            "<div class=post><a href=/u/1>&lt;b&gt;\(author)</a><div class=text>\(text)</div></div>"
        }
        #expect(Self.lines(of: try SamplePage(forum.html)).first == "<b>ann")
    }

    @Test(arguments: [
        ("", "/author/", "https://elsewhere.example/people/"),
        ("", "/author/", "/u/"), ("", "/u/", "/u/"),
        ("<link rel=canonical href=/blog/threads/flood/>", "/author/", "/u/"),
        (#"<script type="application/ld+json">{"@type":"BlogPosting"}</script>"#, "/u/", "/u/"),
    ])
    func aBlogsCommentsStayOut(head: String, ownProfile: String, profiles: String) throws {
        let comments = ["ben", "cy", "di", "eve"].map { Self.comment(by: $0, "Stray \($0)", at: profiles) }.joined()
        let header = "<h1>Flood</h1><a class=author href=\(ownProfile)ann>ann</a>"
        let page = try SamplePage(
            "\(header)<div>\(SamplePage.prose(1))</div><ol id=comments>\(comments)</ol>", head: head)
        #expect(page.has("Well") && !page.has("Stray"))
        #expect(
            try SamplePage("\(header)<img src=a.png><ol id=comments>\(comments)</ol>", head: head).article.body == nil)
    }

    @Test func aListOfArticlesKeepsItsTitles() throws {
        let entries = (1...4).map {
            "<div class=entry><h2>Title \($0)</h2><span class=author>ann</span><div class=text>\(SamplePage.prose(2, "No \($0)"))</div></div>"
        }
        #expect(try SamplePage("<h1>Notes</h1><div>\(entries.joined())</div>").has("Title 3"))
    }
}
