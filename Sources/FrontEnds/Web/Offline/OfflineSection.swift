import Host
import Hypertext

/// The part of Settings that says what this browser keeps. Only the script knows that, so offline-settings.js fills it.
enum OfflineSection {
    private static let sizes = [(0, "Off"), (50, "50 MB"), (200, "200 MB"), (1000, "1 GB")]

    static var html: HTML {
        Sheet.section("Offline") {
            HTML.ul(.class("entries"), .id("offline-settings")) {
                Sheet.entry(subject) {
                    HTML.div(.class("choices"), .role("group"), .aria("label", "Room on this device")) {
                        for (megabytes, label) in sizes {
                            HTML.button(.value(String(megabytes)), .aria("pressed", "false")) { label }
                        }
                    }
                }
            }
            HTML.p(.class("hint"), .id("offline-state")) {
                "Reading offline needs JavaScript. Allow it for this site, and load the page again."
            }
        }
    }

    private static var subject: HTML {
        HTML {
            "Room on this device"
            Prose.hint(
                "For the newest \(OfflineSets.mostUnread) unread items, what you opened last, and all that you saved.")
        }
    }
}
