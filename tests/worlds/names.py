"""Personal names by origin, roughly commonest first."""

from typing import NamedTuple

from worlds.vocabulary import phrases


class Origin(NamedTuple):
    female: list[str]
    male: list[str]
    surnames: list[str]


def origin(female, male, surnames, stems="", endings=""):
    """Stems and endings combine into the long tail of rare surnames."""
    rare = [stem + ending for ending in endings.split() for stem in stems.split()]
    return Origin(female.split(), male.split(), list(dict.fromkeys(surnames.split() + rare)))


ORIGINS = {
    "english": origin(
        """Mary Sarah Elizabeth Jennifer Emma Susan Margaret Patricia Linda Jessica Emily Karen Laura Rebecca
        Katherine Barbara Helen Lisa Amanda Michelle Hannah Rachel Victoria Deborah Samantha Olivia Charlotte
        Nicole Stephanie Amy Angela Christine Julie Claire Megan Abigail Alice Grace Ruth Dorothy Pamela Janet
        Heather Diane Lucy Sophie Chloe Natalie Kimberly Cynthia Jacqueline Eleanor Frances Judith Joanne
        Carol Wendy Fiona Holly Erin Paula Gillian Bethany Molly Zoe Tracy Valerie Naomi Imogen Bridget""",
        """James John David Michael Robert William Richard Thomas Christopher Daniel Paul Mark Andrew Matthew
        Joseph Stephen Charles Anthony Peter Edward George Benjamin Samuel Jonathan Nicholas Timothy Kenneth
        Brian Kevin Alexander Joshua Ryan Jason Patrick Gregory Jeffrey Ronald Donald Adam Simon Ian Henry
        Oliver Jacob Nathan Philip Raymond Lawrence Douglas Frederick Graham Keith Scott Sean Luke Owen Colin
        Craig Dennis Gerald Harold Walter Arthur Ethan Liam Neil Trevor Russell Vincent Malcolm""",
        """Smith Johnson Williams Brown Jones Taylor Miller Davis Wilson Anderson Thomas Moore Martin Jackson
        Thompson White Harris Clark Lewis Robinson Walker Young Allen King Wright Scott Hill Green Adams Baker
        Nelson Hall Campbell Mitchell Carter Roberts Evans Turner Phillips Parker Edwards Collins Stewart
        Morris Murphy Cook Rogers Morgan Cooper Peterson Bailey Reed Kelly Howard Cox Ward Richardson Watson
        Brooks Wood James Bennett Gray Hughes Price Sanders Myers Long Ross Foster O'Brien McDonald Sullivan
        Powell Jenkins Perry Russell Bell Coleman Butler Henderson Barnes Fisher Graham Wallace O'Connor
        Davies Clarke Griffiths MacLeod Fitzgerald Holmes Palmer Webb Chapman Mason Hunt Dixon Burke Walsh""",
        """Ash Black Brad Brook Cald Craw Dun Fair Farn Gold Green Had Hart Haw Hol Kings Lang Lock Mar Mid
        New Nor Oak Pem Pen Rad Red Ruther Shel Stan Sut Thorn Under Wake Wal Went West Whit Win Wood""",
        "ley ton ford well field worth wood ham by man son er more ridge wick shaw stead croft combe land",
    ),
    "german": origin(
        """Anna Maria Ursula Monika Petra Sabine Julia Katharina Andrea Claudia Susanne Birgit Renate Stefanie
        Lena Heike Karin Gabriele Anja Nicole Brigitte Johanna Franziska Ingrid Martina Leonie Silke Jutta
        Elisabeth Christa Kerstin Melanie Greta Annika Dagmar Marlene Ulrike Bärbel Frieda Svenja""",
        """Thomas Michael Andreas Peter Wolfgang Stefan Klaus Jürgen Christian Hans Markus Frank Uwe Matthias
        Alexander Jan Lukas Florian Tobias Dieter Sebastian Bernd Günter Johannes Maximilian Felix Jörg Ralf
        Helmut Manfred Sven Dirk Holger Jonas Moritz Friedrich Karl Rainer Torsten Norbert""",
        """Müller Schmidt Schneider Fischer Weber Meyer Wagner Becker Schulz Hoffmann Schäfer Koch Bauer
        Richter Klein Wolf Schröder Neumann Schwarz Zimmermann Braun Krüger Hofmann Hartmann Lange Schmitt
        Werner Krause Meier Lehmann Köhler Herrmann König Huber Kaiser Fuchs Vogel Jäger Weiß Böhm""",
        """Alt Berg Birken Breit Eichen Eisen Falken Feld Grün Hagen Hasel Hohen Kirch Linden Mühl Neu Ober
        Rosen Schön Stein Tannen Unter Wald Weiden Wiesen Winter""",
        "mann berg bach er meier huber hofer feld hardt thal bauer hauser brink kamp",
    ),
    "hispanic": origin(
        """María Carmen Ana Isabel Laura Sofía Lucía Rosa Elena Gabriela Guadalupe Teresa Patricia Daniela
        Alejandra Valentina Camila Pilar Beatriz Inés Dolores Marisol Ximena Adriana""",
        """José Juan Carlos Luis Antonio Francisco Manuel Miguel Javier Jorge Pedro Alejandro Diego Fernando
        Rafael Ricardo Eduardo Andrés Sergio Pablo Guillermo Enrique Ramón Ignacio""",
        """García Rodríguez Martínez Hernández López González Pérez Sánchez Ramírez Torres Flores Rivera Gómez
        Díaz Cruz Morales Reyes Ortiz Gutiérrez Chávez Ramos Ruiz Mendoza Álvarez Castillo Jiménez Vargas
        Romero Muñoz Herrera Medina Aguilar Vega Navarro Peña Delgado Ibarra Quintero Salazar Acosta""",
        "Villa Monte Val Casa Torre Campo Fuente Piedra",
        "nueva verde mayor real blanca negro seca alta",
    ),
    "south asian": origin(
        "Priya Anjali Sunita Pooja Neha Deepa Lakshmi Kavita Meera Divya Shreya Anita Rekha Harpreet Nisha",
        "Rahul Amit Sanjay Rajesh Vijay Arjun Suresh Anil Ravi Vikram Deepak Rohan Nikhil Gurdeep Prakash",
        """Patel Singh Kumar Sharma Shah Gupta Reddy Das Rao Mehta Joshi Nair Iyer Desai Verma Chatterjee Gill
        Kapoor Banerjee Malhotra Pillai Kulkarni Bhatt Menon Agarwal Chopra Krishnan Sandhu Mistry Saxena""",
    ),
    "east asian": origin(
        "Mei Ling Yan Xiu Jing Hui Yuki Akiko Naoko Minji Soo-jin Linh Mai Thuy Xiaoling Haruka",
        "Wei Jun Ming Hao Lei Jian Hiroshi Kenji Takashi Min-jun Ji-ho Minh Tuan Duc Zhiqiang Daisuke",
        """Nguyen Wang Li Chen Kim Zhang Lee Liu Tran Park Wong Yang Huang Wu Lin Choi Pham Zhou Tanaka Sato
        Suzuki Chan Xu Zhao Yamamoto Watanabe Hoang Kang Nakamura Cheung""",
    ),
    "arabic and turkish": origin(
        "Fatima Aisha Maryam Layla Nour Amina Yasmin Zainab Salma Hana Ayşe Elif Zeynep Samira Rania",
        "Mohammed Ahmed Ali Omar Hassan Ibrahim Yusuf Khalid Mustafa Tariq Mehmet Emre Karim Bilal Samir",
        """Khan Ali Ahmed Hussain Hassan Rahman Yılmaz Kaya Demir Haddad Mansour Saleh Malik Aziz Nasser Şahin
        Öztürk Farouk Khalil Al-Masri El-Sayed Qureshi Siddiqui Hamdan Çelik Darwish""",
    ),
    "slavic": origin(
        "Anna Olga Natalia Katarzyna Irina Agnieszka Elena Magdalena Tatiana Ewa Milena Ivana Oksana Zofia",
        "Piotr Ivan Andrzej Dmitri Tomasz Sergei Marek Pavel Krzysztof Nikolai Milan Jakub Bogdan Łukasz",
        "Nowak Novak Kovalenko Wójcik Horvat Mazur Shevchenko Petrović Kaczmarek Bondar Król Dudek Jovanović",
        "Adam Bart Dan Jan Kowal Marko Pawl Rad Stan Wasil",
        "czyk enko iak ovich ek uk",
    ),
}

# Each item is a name, then what else its bearer is called.
VARIANTS = phrases(
    """Elizabeth Liz Beth Betty, Jennifer Jen Jenny, Susan Sue, Margaret Maggie Peggy, Patricia Pat Trish,
    Jessica Jess, Rebecca Becky, Katherine Kate Kathy Catherine, Barbara Barb, Amanda Mandy, Sarah Sara,
    Victoria Vicky, Deborah Debbie Deb, Samantha Sam, Charlotte Lottie, Stephanie Steph, Abigail Abby,
    Christine Chris, Dorothy Dot, Pamela Pam, Kimberly Kim, Cynthia Cindy, Jacqueline Jackie, Judith Judy,
    Eleanor Ellie, Frances Fran, James Jim Jimmy, John Jack Johnny, David Dave, Michael Mike,
    Robert Bob Rob, William Bill Will, Richard Rick Dick, Thomas Tom, Christopher Chris, Daniel Dan Danny,
    Andrew Andy, Matthew Matt, Joseph Joe, Stephen Steve Steven, Charles Charlie Chuck, Anthony Tony,
    Peter Pete, Edward Ed Ted, Benjamin Ben, Samuel Sam, Jonathan Jon, Nicholas Nick, Timothy Tim,
    Kenneth Ken, Alexander Alex, Joshua Josh, Gregory Greg, Jeffrey Jeff, Ronald Ron, Donald Don,
    Henry Harry, Jacob Jake, Philip Phil, Raymond Ray, Lawrence Larry, Douglas Doug, Frederick Fred,
    Katharina Kathi, Gabriele Gabi, Stefanie Steffi, Ursula Uschi, Franziska Franzi, Maximilian Max,
    Johannes Hannes, Friedrich Fritz, Sebastian Basti, José Pepe, Francisco Paco, Guadalupe Lupe,
    Dolores Lola, Ignacio Nacho, Guillermo Memo, Alejandro Alex, Rafael Rafa, Rajesh Raj, Katarzyna Kasia,
    Mohammed Muhammad Mohamed, Yusuf Yousef, Tomasz Tomek, Natalia Natasha, Dmitri Dima"""
)
NICKNAMES = {name: nicknames for name, *nicknames in map(str.split, VARIANTS)}
