import AggKit
import StandIn
import Support
import Testing

struct AddressTests {
    @Test(arguments: [
        ("c", "https://example.org/a/c"), ("../../../c", "https://example.org/c"),
        ("?p=2", "https://example.org/a/b?p=2"),
        ("//other.example.org/x", "https://other.example.org/x"), ("#f", "https://example.org/a/b?q#f"),
        ("mailto:a@example.org", "mailto:a@example.org"), (" /x y ", "https://example.org/x y"),
    ])
    func resolvesReferences(reference: String, expected: String) {
        #expect(WebAddress.resolve(reference, against: "https://example.org/a/b?q") == expected)
    }

    @Test(arguments: ["file:///etc/hostname", "javascript:alert(1)", "https://", "https://a b/", "https://a:99999/"])
    func onlyTheWebIsAnAddress(text: String) { #expect(WebAddress(text) == nil) }

    @Test func removesCredentialsWhereverTheyStand() {
        #expect("see https://a:p@ss@example.org/x@y now".withoutCredentials == "see https://example.org/x@y now")
    }

    @Test func decorationNeverChangesALinksKeyAndContentAlwaysDoes() {
        var random = Seeded(2)
        for _ in 0..<1000 {
            let path = "example.org/" + random.text(from: ["a", "B", "é", "-", "c/d"], count: 1...5)
            let own = "id=\(random.number(0...99))"
            let tracking = random.pick(["", "utm_source=x&", "fbclid=1&", "ref=rss&"])
            let decorated =
                random.pick(["http://", "https://", "HTTPS://www."])
                + path.replacing("é", with: random.pick(["é", "%C3%a9"]))
                + random.pick(["", "/"]) + "?" + tracking + own + random.pick(["", "#", "#utm_medium=y"])
            let key = "https://\(path)?\(own)".linkKey
            #expect(decorated.linkKey == key)
            #expect("https://\(key)".linkKey == key)
            for other in ["\(path)?\(own)0", "\(path)?\(own)#part-2", "\(path)x?\(own)", "\(path)?\(own)&ref=main"] {
                #expect("https://\(other)".linkKey != key)
            }
        }
    }
}
