import AccessControl
import AggKit
import AppAPI
import Glibc
import HTTPServer
import HackerNews
import Host
import Hypertext
import Markup
import Model
import Parsing
import Platform
import Preferences
import Transport
import Web

/// What the HTML writer and the web reader promise, whatever they are given.
enum WebPromises {
    private struct NoNetwork: Network {
        func perform(_ exchange: Exchange) throws -> Exchange.Result { throw AggError(.unreachable, "No network.") }
    }

    private static let password = "sample password"
    private static let home = Result { try Path.makeTemporaryDirectory() }

    private static let server = Result {
        var configuration = Configuration(
            home: Home(root: try home.get()), sources: HackerNewsSource.family, defaultFeeds: [])
        configuration.caller = .remote
        configuration.settings = { SettingDefinition.all }
        configuration.network = NoNetwork()
        configuration.pluginFolders = []
        // What cannot be removed is left to the system's own clearing of temporary files.
        atexit { try? WebPromises.home.get().remove() }
        let host = try Aggregator(configuration)
        let authenticator = try Authenticator(file: AccessFile(host.home.serverAccess), clock: host.clock)
        let rules = RequestRules(names: [])
        try authenticator.file.setPassword(password)
        return (
            reader: WebReader(host: host, authenticator: authenticator, rules: rules),
            api: AppAPI(host: host, authenticator: authenticator, rules: rules)
        )
    }

    private static let appToken = Task {
        try await server.get().reader.authenticator.admitApp(
            ServerRequest(method: "POST", target: "/"), password: password)
    }

    static func checkWriting(of text: String) throws -> Bool {
        let texts = [Body.Format.html, .markdown, .text].map {
            RichText(Body(text, format: $0), base: "https://example.org/")
        }
        let written = texts.map { TextWriter.html(of: $0, scope: "a", addresses: TextWriter.Addresses()) }
        for html in written { try checkInert(html.text) }
        for picture in texts.flatMap(\.media).compactMap(\.embedded) { try checkInert(picture) }
        return written.contains { !$0.isEmpty }
    }

    /// - Parameter text: A line with a method and a target, then headers, an empty line and a body.
    static func checkAnswers(to text: String) async throws -> Bool {
        guard let request = request(in: text) else { return false }
        let (reader, api) = try server.get()
        let handler: any RequestHandler = AppAPI.serves(request) ? api : reader
        let toStranger = await handler.respond(to: request)
        let isPublic = ["login", "static"].contains(request.target.segments.first)
        try require(isPublic || toStranger.status != .ok, "A stranger is shown nothing")

        var known = request
        known.headers["cookie"] = try await signIn(to: reader) + "; " + request.headers["cookie", default: ""]
        known.headers["authorization"] = "GoogleLogin auth=" + (try await appToken.value)
        let toUser = await handler.respond(to: known)
        for response in [toStranger, toUser] { try check(response) }
        return [.ok, .seeOther].contains(toUser.status)
    }

    private static func request(in text: String) -> ServerRequest? {
        let lines = text.utf8.split(separator: 10, omittingEmptySubsequences: false).map { String(Substring($0)) }
        guard let (method, target) = lines[0].cut(at: " ") else { return nil }
        let head = lines.dropFirst().prefix { !$0.isEmpty }
        var request = ServerRequest(
            method: method, target: target, headers: ["host": "localhost", "origin": "http://localhost"])
        for case (let name, let value)? in head.map({ $0.cut(at: ":") }) { request.headers[name] = value }
        request.body = Array(lines.dropFirst(head.count + 2).joined(separator: "\n").utf8)
        request.uploads = ["file": request.body]
        return request
    }

    /// Afresh each time, since a request may have signed out, or used the link.
    private static func signIn(to reader: WebReader) async throws -> String {
        let request = ServerRequest(
            method: "GET", target: try reader.authenticator.link, headers: ["host": "localhost"])
        return await reader.respond(to: request).cookies.first?.cut(at: ";")?.before ?? ""
    }

    private static func check(_ response: ServerResponse) throws {
        let values = Array(response.headers.values) + response.cookies
        try require(values.allSatisfy { $0.utf8.allSatisfy { $0 >= 0x20 } }, "A header is one line")
        try require(response.headers["Content-Security-Policy"] != nil, "Every response has a policy")
        if let location = response.headers["Location"] {
            let host = WebAddress(WebAddress.resolve(location, against: "http://localhost/"))?.host
            try require(host == "localhost" && !location.utf8.contains { $0 == "\\" }, "A redirect stays here")
        }
        guard response.headers["Content-Type"]?.hasPrefix("text/html") == true else { return }
        try checkInert(String(decoding: response.body, as: UTF8.self))
    }

    /// Reads a drawing as a browser would if it were opened as a page.
    private static func checkInert(_ picture: EmbeddedPicture) throws {
        guard let file = DataURL(picture.address), file.type == "image/svg+xml" else { return }
        for element in try Document.fragment(String(decoding: file.bytes, as: UTF8.self)).descendants {
            let isActive = ["script", "iframe", "link", "a", "img", "set", "animate"].contains(element.name)
            try require(!isActive, "No element of a drawing runs or fetches anything")
            try require(!element.attributes.contains { $0.name.hasPrefix("on") }, "No attribute of a drawing runs")
            let reference = element["href"] ?? "#"
            let isLocal = ["#", "data:image/"].contains { reference.removingPrefix($0) != nil }
            try require(isLocal, "A drawing refers only to its own parts")
        }
    }

    /// Reads the markup as a browser would.
    private static func checkInert(_ markup: String) throws {
        for element in try Document.fragment(markup).descendants {
            let isOwnScript = element.name == "script" && element["src"]?.hasPrefix("/static/") == true
            let isActive = ["script", "style", "iframe", "object", "embed", "base", "svg"].contains(element.name)
            try require(!isActive || isOwnScript, "No element runs or embeds anything")
            for attribute in element.attributes {
                try require(!attribute.name.hasPrefix("on") && attribute.name != "style", "No attribute runs or styles")
                guard ["href", "src", "action"].contains(attribute.name) else { continue }
                if element.name == "img", attribute.value.hasPrefix("data:image/") { continue }
                let isSafe = ["/", "#", "http://", "https://", "mailto:"].contains {
                    attribute.value.removingPrefix($0) != nil
                }
                try require(isSafe, "An address is here, on the web or for mail")
            }
        }
    }
}
