import AggKit
import Library
import Model
import Testing

/// A search ignores case and accents in every script.
struct FoldingTests {
    private let test: TestLibrary

    init() throws { test = try TestLibrary() }

    @Test(arguments: [
        ("Οδυσσεύς", "ΟΔΥΣΣΕΥΣ"), ("مُحَمَّد", "محمد"), ("أحمد", "احمد"), ("كتـــاب", "کتاب"), ("שָׁלוֹם", "שלום"),
        ("Wrocław", "wroclaw"), ("Tromsø", "TROMSO"), ("Fußball", "fussball"), ("FUSSBALL", "fußball"),
        ("Silben\u{AD}trennung", "silbentrennung"), ("Silben&shy;trennung", "silbentrennung"), ("ёлка", "Елка"),
        ("İzmir", "izmir"), ("Đà Nẵng", "da nang"), ("cafe\u{301}", "café"), ("ﬁnal", "final"), ("cœur", "coeur"),
        ("H<sub>2</sub>O", "h2o"), ("tide<sup>3</sup>", "tide"),
    ])
    func findsAndShows(written: String, sought: String) async throws {
        try await test.fetch("a", [story("1", text: "Before \(written) after"), story("2", text: "Before after")])
        #expect(try await test.keys(.everything, where: sought) == ["a:1"])
        let excerpt = Excerpt(of: try Query(sought), in: "Before \(written) after")
        let isMarkup = written.contains("<") || written.contains("&")
        #expect(isMarkup || excerpt?.match == (sought == "da nang" ? "Đà" : written))
    }

    @Test(arguments: [("がき", "かき"), ("한국", "하구"), ("Swift™", "swifttm")])
    func whatIsNoAccentStillCounts(written: String, sought: String) async throws {
        try await test.fetch("a", [story("1", written)])
        #expect(try await test.keys(.everything, where: sought) == [])
        #expect(try await test.keys(.everything, where: written) == ["a:1"])
    }

    @Test(arguments: [("ivy", true), ("ivy@a.example", true), ("ivy@b.example", false), ("a.example", false)])
    func aHandleIsFoundWithOrWithoutItsServer(name: String, isFound: Bool) async throws {
        var post = story("1")
        post.author = "ivy@a.example"
        try await test.fetch("a", [post])
        #expect(try await test.keys(.everything, where: "author:" + name) == (isFound ? ["a:1"] : []))
    }

    @Test(arguments: ["author:lukasz", "author:ZOLC", "author:birch", #"author:"Bo Birch""#])
    func eachAuthorIsFound(query: String) async throws {
        var paper = story("1")
        paper.author = "Łukasz Żółć, Bo Birch"
        try await test.fetch("a", [paper])
        #expect(try await test.keys(.everything, where: query) == ["a:1"])
    }

    @Test(arguments: [
        ("วันนี้กินข้าวที่ตลาด", "ข้าว"), ("ມື້ນີ້ຝົນຕົກຫນັກ", "ຝົນ"), ("ខ្ញុំទៅផ្សារថ្ងៃនេះ", "ផ្សារ"),
        ("ဒီနေ့မိုးရွာတယ်", "မိုး"), ("ซื้อlaptopใหม่", "laptop"), ("𠮷𠮷野家", "𠮷野"),
    ])
    func aWordIsFoundInAScriptWithoutSpaces(written: String, sought: String) async throws {
        try await test.fetch("a", [story("1", written), story("2", "อ่านข่าวสีขาว")])
        #expect(try await test.keys(.everything, where: sought) == ["a:1"])
        #expect(Excerpt(of: try Query(sought), in: written)?.match == sought)
    }
}
