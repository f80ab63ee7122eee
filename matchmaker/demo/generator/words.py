"""What fictional people are made of. Only the cities are real."""


def _listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


# A small community lives in the first few, which are close enough for distance to be a choice.
CITIES = _listed("""Bristol, London, Cardiff, Oxford, Swindon, Southampton, Nottingham, Leeds, Sheffield,
    Edinburgh, Glasgow, Dublin, Liverpool, Amsterdam, Utrecht, Brussels, Paris, Lyon, Marseille, Hamburg,
    Berlin, Leipzig, Munich, Zurich, Vienna, Prague, Warsaw, Budapest, Copenhagen, Oslo, Stockholm, Helsinki,
    Milan, Turin, Madrid, Bilbao, Lisbon, Istanbul, Nairobi, Lagos, Cape Town, Mumbai, Bengaluru, Singapore,
    Seoul, Tokyo, Sydney, Auckland, Seattle, Chicago, Toronto, Mexico City, Bogotá, São Paulo""")

FIRST_NAMES = {
    "woman": _listed("""Ada, Aisha, Alice, Amara, Ana, Beatriz, Carmen, Chloe, Clara, Daria, Elena, Esme,
        Farah, Freya, Grace, Hana, Imani, Ingrid, Iris, Jia, Julia, Keiko, Leila, Lucia, Maya, Mei, Nadia,
        Niamh, Nora, Olivia, Priya, Rosa, Ruth, Sana, Sofia, Tess, Uma, Vera, Yara, Zoe"""),
    "man": _listed("""Adam, Ahmed, Arjun, Ben, Bruno, Carlos, Chen, Daniel, Diego, Emeka, Erik, Felix, Finn,
        George, Hassan, Hugo, Idris, Ivan, Jamal, Jonas, Kenji, Kofi, Leo, Luca, Marco, Mateo, Nikhil, Noah,
        Omar, Oscar, Pavel, Rafael, Ravi, Rhys, Samir, Theo, Tomas, Victor, Wei, Yusuf"""),
    "non-binary": _listed("Alex, Ari, Ash, Eden, Jules, Kai, Noor, Quinn, Remy, Robin, Rowan, Sam, Sasha"),
}
SURNAMES = [
    start + end
    for start in _listed("""Acorn, Amber, Badger, Bramble, Cinder, Clover, Copper, Dapple, Ember, Fable, Fern,
        Finch, Ginger, Hazel, Heron, Juniper, Lantern, Lark, Maple, Marble, Moss, Nettle, Otter, Pebble, Plum,
        Puddle, Quill, Saffron, Sorrel, Tansy, Thistle, Wren""")
    for end in _listed("bank, brook, combe, croft, dale, gate, haven, hollow, mere, ridge, vale, wick")
]
SCHOOLS = ["{} College of the Arts", "{} Riverside University", "{} Institute of Making", "{} Evening School"]

TRADES = [
    _listed("Nurse, Doctor, Paramedic, Physiotherapist, Pharmacist, Midwife"),
    _listed("Teacher, Lecturer, Librarian, Tutor, Researcher, Translator"),
    _listed("Software engineer, Data analyst, Product manager, Designer, Support engineer, Tester"),
    _listed("Chef, Baker, Barista, Brewer, Waiter, Café owner"),
    _listed("Carpenter, Electrician, Architect, Civil engineer, Gardener, Plumber"),
    _listed("Journalist, Illustrator, Musician, Photographer, Editor, Actor"),
    _listed("Accountant, Solicitor, Recruiter, Shop manager, Economist, Consultant"),
    _listed("Social worker, Firefighter, Bus driver, Town planner, Postal worker, Charity worker"),
]

# Each scene's interests, the most common first. Neighbouring scenes attract the same people.
SCENES = [
    _listed("Fiction, Book clubs, Poetry, Creative writing, Crime novels, Science fiction, Memoirs, Zines"),
    _listed("Cycling, Running, Swimming, Bike touring, Triathlon, Mountain biking, Bike repair, Rowing"),
    _listed("Dancing, Salsa, Swing, Tango, Ballet, Hip hop, Ceilidhs, Flamenco"),
    _listed("Live music, Jazz, Guitar, Choir, Piano, Vinyl, Folk music, Synthesisers"),
    _listed("Cinema, Theatre, Comedy, Documentaries, Improv, Animation, Opera, Silent films"),
    _listed("Photography, Drawing, Museums, Painting, Architecture, Street art, Printmaking, Calligraphy"),
    _listed("Pottery, Knitting, Sewing, Woodwork, Upcycling, Embroidery, Bookbinding, Stained glass"),
    _listed("Cooking, Baking, Coffee, Street food, Wine, Sourdough, Fermenting, Cheesemaking"),
    _listed("Gardening, Birdwatching, Houseplants, Allotments, Foraging, Rewilding, Beekeeping, Bonsai"),
    _listed("Hiking, Camping, Climbing, Kayaking, Surfing, Sailing, Skiing, Caving"),
    _listed("Football, Tennis, Badminton, Basketball, Cricket, Volleyball, Table tennis, Fencing"),
    _listed("Yoga, Meditation, Pilates, Weightlifting, Wild swimming, Saunas, Tai chi, Aikido"),
    _listed("Volunteering, Languages, History, Philosophy, Debating, Mentoring, Sign language, Genealogy"),
    _listed("Coding, Astronomy, Electronics, Robotics, 3D printing, Maths, Amateur radio, Fossils"),
    _listed("Board games, Video games, Pub quizzes, Chess, Role-playing games, Crosswords, Go, Bridge"),
]
COMMON_INTERESTS = _listed("Travel, Dogs, Cats, Podcasts, Brunch, Festivals, Picnics, Markets, Karaoke")

# {one} and {other} are two of the person's interests.
BIO_OPENINGS = [
    "Most weekends go on {one}.",
    "Came for {one}, stayed for {other}.",
    "Happiest when the plan involves {one}.",
    "Ask me about {one} only if you have an hour.",
    "A friend got me into {one} and I never looked back.",
    "Trying to make more time for {one} and {other}.",
    "Fairly new to {city}, and not at all new to {one}.",
    "Keen on {one}, curious about {other}.",
    "I know {city} mostly through {one}.",
    "Work is fine, but {one} is better.",
    "Back into {one} after years away.",
    "My calendar is half {one}, half {other}.",
]
BIO_ENDINGS = [
    *("Always up for a coffee.", "I bring the snacks.", "Quiet at first, then hard to stop."),
    *("Early riser, sorry.", "Beginners welcome.", "Show me your favourite corner of {city}."),
    *("I like small groups and long talks.", "Will try nearly anything once.", "", "", ""),
]
