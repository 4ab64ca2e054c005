import AccessControl
import AggKit
import HTTPServer
import Host
import Hypertext
import Model
import Rendering
import Support

/// One request, with all that answering it has to work with.
struct RequestContext: Sendable {
    /// The header by which our script asks for a pane or an outcome in place of a whole page.
    static let scriptHeader = "agg-script"

    let request: ServerRequest
    let reader: WebReader
    let signIn: SignIn?
    var device: DeviceChoices
    /// The settings as they were when the request arrived, with this browser's own choices.
    let settings: Settings
    let links: Links
    /// The form's fields for a POST, and otherwise the query's.
    let fields: Fields
    /// The ``ChangeFeed``'s token. It is taken before anything is read, so that a page misses no later change.
    let changeToken: String
    /// The list that the user came from, or that a form is about.
    private(set) var place: Place?

    init(_ request: ServerRequest, to reader: WebReader) throws {
        self.request = request
        self.reader = reader
        changeToken = reader.changes.token
        signIn = try reader.authenticator.signIn(unlessEndedBy: request)
        device = DeviceChoices(request)
        settings = try device.applied(to: reader.host.settings.current)
        links = Links(key: try reader.authenticator.file.key, settings: settings, host: reader.host)
        fields = request.method == "POST" ? request.form : request.target.query
    }

    var host: Aggregator { reader.host }
    var isFromScript: Bool { request.headers[Self.scriptHeader] != nil }
    var formatter: StoryFormatter { StoryFormatter(now: host.clock.now) }

    /// The referring page, if it is one of ours.
    var previousPage: Href? {
        guard let address = request.headers["referer"].flatMap({ WebAddress($0) }) else { return nil }
        let isOurs = request.headers["sec-fetch-site"] == "same-origin" || address.authority == request.headers["host"]
        guard isOurs else { return nil }
        let page = ServerRequest(method: "GET", target: address.path + "?" + (address.query ?? ""))
        if Route.all.contains(where: { $0.matches(page) }) { return Href(page.target) }
        // The referrer was the error page of a POST, which cannot be loaded again. Its item's page can.
        return page.target.segments.first == "item" ? Href(segments: Array(page.target.segments.prefix(2))) : nil
    }

    /// Finds ``place``. Call it only for someone who is signed in, since it may read the library.
    mutating func findPlace() async throws {
        guard let address = self["in"] else { return }
        place = try await Place(at: RequestTarget(address), on: host)
    }

    subscript(field: String) -> String? { fields[field] }

    func required(_ field: String, called name: String? = nil) throws -> String {
        guard let value = self[field]?.nonBlank else { throw AggError.incompleteForm(lacking: name ?? field) }
        return value.trimmed
    }

    func requiredPlace() throws -> Place {
        guard let place else { throw AggError.incompleteForm(lacking: "list") }
        return place
    }

    /// The state that a toggle's form asks for.
    func wantsOn() throws -> Bool {
        guard let isOn = self["on"].flatMap({ Bool($0) }) else { throw AggError.incompleteForm(lacking: "choice") }
        return isOn
    }

    /// The refs that a field lists, with commas between them.
    func refs(_ field: String) -> [Ref] { (self[field] ?? "").split(separator: ",").compactMap { Ref(String($0)) } }

    /// The story or comment that a path under `/item` names.
    func target() async throws -> ItemTarget { try await host.itemResolver.target(request.target.segments[1]) }
}
