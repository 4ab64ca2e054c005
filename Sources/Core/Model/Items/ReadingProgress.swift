/// Where the user left an item's text. It is a share of the characters, so it holds on a screen of any size.
package struct ReadingProgress: Sendable, Hashable, Codable {
    /// Which of the item's two texts was being read.
    package enum Side: String, Sendable, Codable {
        case text, article
    }

    package let side: Side
    /// The share of the text that is above the screen, from 0 to 1. It is 0 again once the text has been finished.
    package let fraction: Double
    /// When the user was there, in milliseconds since 1970.
    package let time: Int

    /// A fraction outside its range stands for the top.
    package init(side: Side, fraction: Double, time: Int) {
        self.side = side
        self.fraction = (0..<1).contains(fraction) ? fraction : 0
        self.time = time
    }
}
