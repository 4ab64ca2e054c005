import Admission
import AggKit
import HTTPServer
import Hypertext
import Model

/// What a handler has to say. The ``Presenter`` puts it in the form that the visitor needs.
enum Answer: Sendable {
    case screen(Screen)
    case done(Outcome)
    case problem(AggError)
    case response(ServerResponse)

    static func redirect(_ address: Href) -> Answer { .response(ServerResponse(redirectingTo: address)) }
}

/// The three parts of the reader. The raw values are their ids in the page.
enum Pane: String, Sendable, Encodable {
    case places, list, detail
}

/// The pane that an address stands for. The others are filled in around it.
struct Screen: Sendable {
    let pane: Pane
    let title: String
    let html: HTML
    /// The list that it is, or that it stands beside.
    var place = Place.timeline
    var status = ServerResponse.Status.ok
    var cookies: [Cookie] = []
}

/// What came of a change.
struct Outcome: Sendable {
    /// What the change may have put out of date.
    enum Part: String, Sendable, Encodable {
        case places, list, detail
        /// The marks on the rows, but not which rows there are.
        case marks
        /// The end of the list, which has grown.
        case end
    }

    var notice: Notice?
    var stale: [Part] = []
    /// Where to go now, if not back.
    var destination: Href?

    init(_ message: String? = nil, undo: UndoOffer? = nil, stale: [Part] = [], then destination: Href? = nil) {
        notice = message.map { Notice($0, undo: undo.map { Notice.Undo(offer: $0, stale: stale) }) }
        self.stale = stale
        self.destination = destination
    }
}

extension ServerResponse {
    init(_ html: HTML, status: Status = .ok) { self.init(html.bytes, type: "text/html; charset=utf-8", status: status) }

    init(redirectingTo address: Href) {
        self.init(text: "", status: .seeOther)
        headers["Location"] = address.text
    }
}
