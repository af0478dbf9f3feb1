"""Model-written chat for the writer's tests, and the English word model."""

from corpora import english_trigrams_path
from markov import MessageIndex
from markov.language.trigrams import TrigramModel

ENGLISH = TrigramModel(english_trigrams_path())

MESSAGES = """\
anyone up for a game tonight
i think the new map is way too dark
my cat just knocked the router off the shelf again
lol
we should order pizza before the raid starts
the pizzard is not a real boss stop asking
i have to finish my essay before the weekend
who left the stove on in the guild hall
jake said he would bring the snacks this time
that was the worst movie i have ever seen
ok
can someone explain why the server is so slow today
i love the way the music changes in the last level
brb dinner
my brother wants to join but he has no headset
the bus was late so i missed the first lecture
does anyone know how to fix a sticky keyboard
we lost because nobody was guarding the bridge
i would trade my left shoe for a decent coffee
jake eats glue
the dragon in the second cave is afraid of chickens
i just spent an hour looking for my glasses
is it too late to change my character
good morning
there is a spider on my monitor and i am leaving
you have to jump before the platform starts moving
my mum thinks this is a study group
i tried to make pizza in a frying pan and it sort of worked
the update broke all of my mods again
dinner is at seven if the oven ever warms up
""".splitlines()

CHAT = MessageIndex(MESSAGES)
