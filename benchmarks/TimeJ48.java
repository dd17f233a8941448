import java.io.FileReader;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** Given an ARFF file and a number of runs, prints the best time, in seconds, of growing and pruning J48. */
public class TimeJ48 {
    public static void main(String[] arguments) throws Exception {
        Instances table = new Instances(new FileReader(arguments[0]));
        table.setClassIndex(table.numAttributes() - 1);
        new J48().buildClassifier(table); // so that the JVM has compiled it
        long best = Long.MAX_VALUE;
        for (int run = 0; run < Integer.parseInt(arguments[1]); run++) {
            long start = System.nanoTime();
            new J48().buildClassifier(table);
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.println(best / 1e9);
    }
}
