import AggKit
import Archives
import ImportFormats
import Syndication

/// What must hold for whatever an import reads, in any of its formats.
enum ImportPromises {
    static let seeds = [
        "# Blogs\nhttps://a.example/feed \"~A\"\nb.example\n@c@d.example\nhn:top\nhttps://e.example/users/f/statuses/1\n",
        "Id;Url;Title\r\nUCa;http://www.youtube.com/channel/UCa;\"A \"\"b\"\"\"\r\n",
        "Account address,Show boosts\na@b.example,true\n",
        "title,url,time_added,tags,status\n\"a\nb\",https://a.example/1,1700000000,c|d,archive\n",
        "URL,Title,Selection,Folder,Timestamp,Tags\nhttps://a.example/1,a,b,c,1700000000,\"[\"\"d\"\"]\"\n",
        #"<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><H3>a</H3><DL><DT><A HREF="https://a.example/" ADD_DATE="1" TAGS="b,c">d</A><DD>e</DL></DL>"#,
        #"<opml><outline text="a"><outline text="b"><outline htmlUrl="https://a.example/"/><outline text="c"/></outline></outline></opml>"#,
        #"{"id":"user/1/state/com.google/starred","items":[{"title":"a","published":1700000000,"alternate":[{"href":"https://a.example/1"}],"summary":{"content":"b"},"categories":["user/1/label/c"]}]}"#,
        #"[{"url":"https://a.example/1","content":"a","published":"2026-03-03T10:00:00.000000Z"}]"#,
        #"{"roots":{"bookmark_bar":{"children":[{"name":"a","children":[{"url":"https://a.example/","date_added":"13344473600000000"}]}]}}}"#,
    ]

    private static let limits = PackedFile.Limits(bytes: 1_000_000, entries: 100)

    /// Returns whether anything was found.
    static func check(_ bytes: [UInt8]) throws -> Bool {
        guard let contents = try contents(of: bytes) else { return false }
        let links = contents.links.identified()
        try require(Set(links.map(\.item.id)).count == links.count, "Saved links have distinct ids")
        for link in links {
            try require(!link.item.id.isEmpty, "A saved link has an id")
            let hasSubstance = link.item.url.map { WebAddress($0) != nil } ?? (link.item.body != nil)
            try require(hasSubstance, "A saved link has a web address, or else a text")
        }
        try require(contents.feeds.allSatisfy(\.address.isInert), "A listed feed's address has no controls")
        try require(
            (contents.skipped + contents.notices).allSatisfy(\.problem.isInert),
            "A report of what was skipped has no controls")
        return !links.isEmpty || !contents.feeds.isEmpty
    }

    private static func contents(of bytes: [UInt8]) throws -> ImportContents? {
        guard let kind = PackedFile.Kind(opening: bytes) else { return try ImportFile(bytes, name: "file").contents() }
        return try ImportArchive(PackedFile(.memory(bytes), kind: kind, name: "archive"), limits: limits).contents()
    }
}
