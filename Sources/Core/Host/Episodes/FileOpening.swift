import AggKit

/// The first bytes of a download, which show what it is whatever type the server gave it.
struct FileOpening {
    static let length = 512
    private static let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]
    private static let pageOpenings = ["<!doctype html", "<html", "<head", "<body", "<script", "<!--"]
    /// How the error documents of APIs and storage services begin.
    private static let dataOpenings = ["<?xml", "<error", "{\""]
    /// How the containers of sound, video and archives begin. Text may begin so too, as "FORMAT ERROR" does.
    private static let signatures =
        ["ID3", "OggS", "fLaC", "RIFF", "FORM", "PK\u{3}\u{4}"].map { Array($0.utf8) }
        + [[0x1A, 0x45, 0xDF, 0xA3], [0x30, 0x26, 0xB2, 0x75]]

    private let bytes: ArraySlice<UInt8>
    private let text: String

    init(_ chunk: [UInt8]) {
        let start = chunk.starts(with: Self.byteOrderMark) ? Self.byteOrderMark.count : 0
        bytes = chunk.dropFirst(start).prefix(Self.length)
        text = String(decoding: bytes, as: UTF8.self).trimmed.lowercased()
    }

    var isWebPage: Bool { Self.pageOpenings.contains(where: text.hasPrefix) }

    var isXMLOrJSON: Bool { Self.dataOpenings.contains(where: text.hasPrefix) }

    var isPlaylist: Bool { text.hasPrefix("#extm3u") }

    var isPicture: Bool {
        [.png, .jpeg, .gif, .webp].contains(BrowserPicture(file: Array(bytes))?.format)
    }

    /// Whether it is a known kind of audio, video or document.
    var isEnclosure: Bool {
        let isMP4 = bytes.dropFirst(4).starts(with: "ftyp".utf8)
        let isContainer = hasControlBytes && Self.signatures.contains { bytes.starts(with: $0) }
        return isMP4 || isContainer || beginsWithAudioFrame || bytes.starts(with: "%PDF-".utf8)
    }

    private var hasControlBytes: Bool { bytes.contains { $0 < 0x09 } }

    /// Whether it is MP3 or AAC without a tag: eleven set bits, perhaps after padding. `FF FE` begins UTF-16 instead.
    private var beginsWithAudioFrame: Bool {
        let header = Array(bytes.drop { $0 == 0 }.prefix(2))
        return header.count == 2 && header[0] == 0xFF && (0xE0..<0xFE).contains(header[1])
    }

    /// Whether it lacks both an MP3's tag and the control bytes that the header of every audio and video format has.
    var isText: Bool { !bytes.starts(with: "ID3".utf8) && !hasControlBytes }

    var hasSeveralWords: Bool { text.contains(where: \.isWhitespace) }
}
