import Markup
import Testing

struct DecodingTests {
    @Test(
        arguments: [
            ([0xC3, 0xA9, 0xE9, 0xC3, 0xA9], "ééé"),
            ([0x80, 0x80], "€€"),
            ([0xC0, 0xAF], "À¯"),  // Overlong
            ([0xE0, 0x80, 0xAF], "à€¯"),  // Overlong
            ([0xED, 0xA1, 0xBD], "í¡½"),  // A surrogate
            ([0xF4, 0x91, 0x80, 0x80], "ô‘€€"),  // Past U+10FFFF
            ([0xE2, 0x82, 0x41], "â‚A"),
            ([0xF0, 0x9F, 0x98, 0x80, 0xF0, 0x9F, 0x98], "😀ðŸ˜"),
        ] as [([UInt8], String)])
    func whatIsNotUTF8IsReadAsWindows1252(bytes: [UInt8], text: String) {
        #expect(TextDecoding.text(from: Array("some text ".utf8) + bytes) == "some text " + text)
    }

    @Test func textCutInsideItsLastCharacterIsStillUTF8WhateverItsLabel() {
        let bytes = Array("да, нет".utf8.dropLast())
        #expect(TextDecoding.utf8(from: bytes, charset: "koi8-r").starts(with: "да, не".utf8))
    }
}
