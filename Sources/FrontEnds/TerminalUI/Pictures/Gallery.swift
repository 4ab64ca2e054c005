import AggKit
import Host
import Imaging
import Model
import Rendering

/// Why a picture is wanted, and for which item.
struct PictureNeed: Sendable, Hashable {
    let use: Pictures.Use
    let provenance: PictureProvenance

    init(_ use: Pictures.Use, of story: StoredItem) {
        self.use = use
        provenance = PictureProvenance(of: story)
    }
}

/// A piece of work towards showing a picture.
enum PictureRequest: Sendable, Hashable {
    case checkDecoder
    case fetch(address: String, PictureNeed)
    case draw(PictureBox, PictureNeed, on: PictureDisplay)
}

/// What came of a ``PictureRequest``.
enum PictureNews: Sendable {
    case decoderChecked(failure: AggError?)
    case learned(address: String, PictureOutcome)
    case drawn(PictureBox, DrawnPicture, on: PictureDisplay)
}

/// The pictures on the screen and near it. It holds no others, so memory does not grow as the user reads.
struct Gallery: Sendable {
    enum Decoder: Sendable {
        case unchecked, working, missing
    }

    var terminal = TerminalGraphics()
    private(set) var decoder = Decoder.unchecked
    private(set) var outcomes: [String: PictureOutcome] = [:]
    private(set) var drawings: [PictureBox: DrawnPicture] = [:]
    /// The work that is under way.
    private(set) var requests: Set<PictureRequest> = []
    private var display: PictureDisplay?

    mutating func receive(_ news: PictureNews) {
        switch news {
        case .decoderChecked(let failure): decoder = failure == nil ? .working : .missing
        case .learned(let address, let outcome): outcomes[address] = outcome
        case .drawn(let box, let picture, let target): if target == display { drawings[box] = picture }
        }
    }

    /// Makes `requests` the work that these boxes still need, and drops the drawings of all others.
    mutating func want(_ boxes: [PictureBox: PictureNeed], on newDisplay: PictureDisplay?) {
        drawings = newDisplay == display ? drawings.filter { boxes[$0.key] != nil } : [:]
        display = newDisplay
        let addresses = Set(boxes.keys.map(\.address))
        // Failures are remembered, so that scrolling past a bad picture does not ask its site again and again.
        outcomes = outcomes.filter { addresses.contains($0.key) || $0.value.failure != nil }
        requests = Set(boxes.compactMap { request(for: $0.key, need: $0.value) })
    }

    mutating func forgetFailures() { outcomes = outcomes.filter { $0.value.failure == nil } }

    /// The line, with a word of explanation in place of each picture that is not drawn.
    func explainingBlanks(in line: Line) -> Line {
        line.replacingPictures { slice in
            guard drawings[slice.box] == nil else { return nil }
            let outcome = outcomes[slice.box.address]
            let text = outcome == nil ? "Loading the picture…" : outcome?.failure ?? ""
            let hasRoom = slice.box.columns > Thumbnail.columns
            let lines = hasRoom ? Line(text, .caption).wrapped(to: slice.box.columns) : []
            return lines.dropFirst(slice.row).first ?? Line()
        }
    }

    private func request(for box: PictureBox, need: PictureNeed) -> PictureRequest? {
        guard let display, drawings[box] == nil else { return nil }
        guard decoder == .working else { return .checkDecoder }
        return switch outcomes[box.address] {
        case nil: .fetch(address: box.address, need)
        case .measured(let size) where !size.isIcon: .draw(box, need, on: display)
        default: nil
        }
    }
}
